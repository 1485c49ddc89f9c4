from xml.etree import ElementTree

import pytest

from tests.report.studies import FULL, LINK, SAMPLER, SCRIPT, SOLVER


class Reader:
    """The report in a tab, with what it logged and asked for."""

    def __init__(self, browser, path):
        self.tab = browser.new_page(viewport={"width": 1280, "height": 800}, offline=True)
        self.complaints, self.requests = [], []
        self.tab.on("pageerror", lambda error: self.complaints.append(error))
        self.tab.on("console", lambda message: self.complaints.append(message.text))
        self.tab.on("request", lambda request: self.requests.append(request.url))
        self.tab.goto(path.as_uri())
        self.drawn_at_first = self.tab.locator("figure[data-drawn]").count()

    def show(self, figure):
        figure.evaluate("figure => figure.scrollIntoView()")
        figure.and_(self.tab.locator("[data-drawn]")).wait_for(state="attached")
        return figure

    def figure(self, title, study=FULL, **choices):
        article = self.tab.locator("article[id^=study]").filter(has_text=study)
        figure = article.locator("figure").filter(has=self.tab.locator("h4", has_text=title))
        for picker, option in choices.items():
            figure.locator(f"select[name={picker}]").select_option(label=option)
        return self.show(figure)


@pytest.fixture(scope="module")
def opened(browser, reported):
    return Reader(browser, reported.root / "report.html")


@pytest.fixture
def reader(opened, reported):
    yield opened
    assert opened.complaints == []
    fetched = [url for url in opened.requests if not url.startswith(("blob:", "data:"))]
    assert fetched == [(reported.root / "report.html").as_uri()]


def test_printing_draws_the_figures_that_were_never_on_screen(reader):
    reader.figure("Cost over time")
    reader.tab.evaluate("""addEventListener("afterprint", () => {
        window.blank = document.querySelectorAll("figure:not(:has(.trace))").length;
    })""")
    assert reader.tab.locator("figure:not(:has(.trace))").count() > 5
    reader.tab.pdf(page_ranges="1")
    assert reader.tab.evaluate("window.blank") == 0


def test_every_figure_draws_lazily_with_named_axes(reader):
    figures = reader.tab.locator("figure").all()
    assert reader.drawn_at_first == 0
    titles = set()
    for figure in figures:
        title, marks, x, y = reader.show(figure).evaluate("""figure => [
            figure.querySelector('.title').textContent,
            figure.querySelectorAll('.cartesianlayer .trace path').length,
            [...figure.querySelectorAll('[class^=g-x]')].map(g => g.textContent).join(''),
            figure.querySelector('.g-ytitle').textContent,
        ]""")
        assert all((marks, x, y)), title
        titles.add(title)
    assert len(titles) == 13


def test_hostile_names_stay_text(reader):
    assert reader.tab.locator("#findings h2").first.text_content() == FULL
    legend = reader.figure("Plateau costs", Instance=SCRIPT).locator(".legendtext")
    assert legend.all_text_contents()[:3] == [SAMPLER, "ils_strict", f"{SOLVER}: mean 132.0"]

    plot = reader.figure("Real against artificial").locator(".plot")
    point = plot.evaluate(
        "plot => plot.data[1].hovertext.findIndex(text => text.endsWith('{y}'))",
    )
    plot.evaluate("(plot, n) => Plotly.Fx.hover(plot, [{curveNumber: 1, pointNumber: n}])", point)
    assert plot.locator(".hovertext").text_content() == LINK

    assert reader.tab.evaluate("window.hacked") is None
    assert reader.tab.locator("main img, main a[href], main svg a").count() == 0


def test_pickers_of_a_section_move_together(reader, study_data):
    reader.figure("Fitness network", Instance=LINK, Sampler=SAMPLER, Budget="30 iterations")
    curve = reader.figure("Cumulative share").locator(".plot").evaluate("plot => plot.data[0]")
    study = study_data[FULL]
    network = study.networks.set_index(["instance", "sampler", "budget"]).loc[LINK, SAMPLER, 30]
    nodes = study.fitness_nodes
    assert curve["x"] == list(nodes["cost"][nodes["network"] == network["network"]])
    assert curve["y"][-1] == 100


def test_a_figure_saves_as_vector_svg(reader):
    figure = reader.figure("Cost over time", Instance=SCRIPT)
    with reader.tab.expect_download() as download:
        figure.get_by_role("button", name="Save as SVG").click()
    assert download.value.suggested_filename.endswith("-img-src-x-onerror-window-hacked-1.svg")
    svg = ElementTree.parse(download.value.path()).getroot()
    assert {SOLVER, "CPU time (seconds), log scale"} <= set(svg.itertext())
    assert not {"image", "script"} & {each.tag.split("}")[1] for each in svg.iter()}


def test_no_button_sends_a_figure_anywhere(reader):
    buttons = reader.figure("Cost over time").locator(".modebar-btn").all()
    assert [each.get_attribute("data-title") for each in buttons] == ["Zoom", "Pan", "Reset axes"]
