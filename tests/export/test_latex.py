import pytest

from cbctt.report.latex import render_table


def cells(*values):
    lines = render_table("t", ["x"], [{"x": value} for value in values], {}).splitlines()
    body = lines[lines.index(r"\midrule") + 1 : lines.index(r"\bottomrule")]
    return [line.removesuffix(r" \\") for line in body]


@pytest.mark.parametrize(
    ("text", "escaped"),
    [
        (r"\input{x}", r"\textbackslash{}input\{x\}"),
        ("#1 & 5% of $a_b", r"\#1 \& 5\% of \$a\_b"),
        ("FP^A<~", r"FP\textasciicircum{}A\textless{}\textasciitilde{}"),
        ("[a]---é\n\n", "{[}a]-{}-{}-é  "),
    ],
)
def test_text_is_never_a_command(text, escaped):
    assert cells(text) == [escaped]


def test_numbers_are_rounded_by_column():
    assert cells(0.12345, -0.5, 2e-7, None) == ["$0.123$", "$-0.500$", r"$2.0\times10^{-7}$", "--"]
    assert cells(120.26, 33.0) == ["$120.3$", "$33.0$"]
    assert cells(150000.0, 3.0) == ["$150000$", "$3$"]


@pytest.mark.parametrize(
    ("values", "environment"),
    [(range(40), "table"), (range(41), "longtable"), (["a sentence " * 9], "longtable")],
)
def test_what_may_not_fit_on_a_page_can_break(values, environment):
    assert rf"\begin{{{environment}}}" in render_table("t", ["x"], [{"x": x} for x in values], {})
