import csv
import os
import shutil
from dataclasses import replace

import pytest
from playwright.sync_api import sync_playwright

from cbctt import InputError, read_timetable, validate, write_instance, write_timetable
from cbctt.cli.timetable_files import save_timetable
from cbctt.flows.week_layout import lay_out
from cbctt.solver.instance import Course, Curriculum, Instance, Room
from cbctt.solver.timetable import Lecture

SPRING = Instance(
    "spring",
    2,
    3,
    (
        Course("Algèbre", "Noether", 2, 2, 30),
        Course("Logic", "Noether", 1, 1, 10),
        Course("Optics", "Hooke", 1, 1, 20),
    ),
    (Room("Hall", 40), Room("Lab", 10)),
    (Curriculum("CS-1", (0, 2)), Curriculum("CS-2", (1,))),
)
BROKEN = (
    Lecture("Algèbre", "Hall", 0, 0),
    Lecture("Algèbre", "Lab", 0, 1),
    Lecture("Logic", "Hall", 0, 0),
    Lecture("Optics", "Hall", 1, 2),
    Lecture("Optics", "Lab", 1, 2),
)


def named(names):
    """A course, teacher and curriculum of each name, and a timetable of them."""
    courses = tuple(Course(name, name, 1, 1, 5) for name in names)
    curricula = tuple(Curriculum(name, (index,)) for index, name in enumerate(names))
    instance = Instance(names[0], 1, len(names), courses, (Room(names[0], 1),), curricula)
    return instance, tuple(Lecture(name, names[0], 0, slot) for slot, name in enumerate(names))


def amounts(marks):
    return {mark.constraint: mark.amount for mark in marks}


@pytest.fixture(scope="module")
def grids():
    week = lay_out(SPRING, validate(SPRING, BROKEN))
    return {grid.name: grid for view in week.views.values() for grid in view}


def test_a_lecture_carries_its_marks_into_every_grid(grids):
    for name in ("CS-1", "Noether", "Lab"):
        [lecture] = grids[name].entries[1]
        assert (lecture.course, amounts(lecture.marks)) == ("Algèbre", {"room_capacity": 20})
    assert [amounts(each.marks) for each in grids["Hall"].entries[0]] == 2 * [
        {"conflict": 1, "room_occupation": 1}
    ]


def test_an_isolated_lecture_is_marked_in_its_curriculum_only(grids):
    marked = {(name, period) for name, grid in grids.items() for period in grid.marks}
    assert marked == {("CS-1", 5), ("CS-2", 0)}


def test_a_course_has_footnotes(grids):
    assert amounts(grids["CS-1"].footnotes) == {"min_working_days": 5, "room_stability": 1}
    assert [grids["CS-1"].entries[period][0].footnotes for period in (0, 5)] == [[1, 2], []]


def test_a_grid_counts_each_violation_once(grids):
    assert (grids["Noether"].hard_violations, grids["Noether"].cost) == (2, 26)


def test_a_skipped_line_is_not_drawn(grids):
    assert [each.detail for each in grids["Hooke"].entries[5]] == ["Hall"]


def test_names_stay_text_and_the_search_finds_them(tmp_path):
    chromium = shutil.which("chromium")
    if chromium is None and not os.environ.get("CI"):
        pytest.skip("needs chromium")
    names = ["</title><script>document.title=1</script>", '"onclick="x&amp;', "{{7*7}}"]
    save_timetable(*named(names), tmp_path / "week.html")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        page.goto((tmp_path / "week.html").as_uri())
        assert page.title() == f"{names[0]}: timetable"
        assert page.locator("bdi:visible").all_text_contents() == names
        assert names[1] in page.locator("td p span").nth(1).get_attribute("title")
        page.fill("[type=search]", "ONCLICK")
        assert page.locator("bdi:visible").all_text_contents() == [names[1]]
        page.check("[value=Rooms]")
        assert page.locator("td b:visible").all_text_contents() == names


def test_a_page_reads_back_and_any_other_is_refused(tmp_path):
    instance, timetable = named(["</template>", "a&amp;'\"b", "é&copy"])
    save_timetable(instance, timetable, path := tmp_path / "week.html")
    assert read_timetable(path, instance) == timetable
    line = path.read_text().splitlines().index('<template id="timetable">') + 2
    with pytest.raises(InputError, match=f"week.html:{line}: spring has no course"):
        read_timetable(path, SPRING)
    path.write_text("<!doctype html><p>Logic Hall 0 0")
    with pytest.raises(InputError, match="this web page holds no timetable"):
        read_timetable(path, SPRING)


def test_csv_has_no_formulas_and_reads_back(tmp_path):
    instance, timetable = named(["=1+1", "-x", "'@y", "'z", 'é,"é;'])
    path = tmp_path / "week.csv"
    write_timetable(timetable, path, instance)
    assert path.read_bytes().startswith(b"\xef\xbb\xbfcourse,room,day,slot,teacher,")
    with path.open(encoding="utf-8-sig") as file:
        rows = list(csv.reader(file))[1:]
    assert rows[1] == ["'-x", "'=1+1", "0", "1", "'-x", "5", "1", "'-x"]
    assert [row[0] for row in rows] == ["'=1+1", "'-x", "''@y", "'z", 'é,"é;']
    assert read_timetable(path, instance) == timetable


def test_csv_is_read_as_a_spreadsheet_saves_it(tmp_path):
    (tmp_path / "week.csv").write_bytes(b"Day;Slot;note;Room;Course\r\n1;2;a b;Hall;Optics\r\n;;;;")
    assert read_timetable(tmp_path / "week.csv", SPRING) == (Lecture("Optics", "Hall", 1, 2),)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("course,room,day\n", ':1: the header needs one column "slot"'),
        ("course,room,day,slot\n\nLogic,Lab,0\n", ":3: slot must be a whole number"),
        ("course,room,day,slot\n" + "x" * 200_000, ":2: this is not valid CSV"),
    ],
    ids=["header", "row", "field"],
)
def test_a_faulty_csv_is_reported_with_its_line(tmp_path, text, message):
    (tmp_path / "week.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        read_timetable(tmp_path / "week.csv", SPRING)


def test_from_solve_to_validate(cbctt, tmp_path):
    def run(line, code=0):
        return cbctt(*line.split(), cwd=tmp_path, code=code).stderr

    write_instance(replace(SPRING, rooms=SPRING.rooms[1:]), tmp_path / "spring.ctt")
    run("solve spring.ctt --iterations 100 -o a.html -o a.csv")
    run("validate spring.ctt a.csv --html b.html")
    assert "+50 unseated" in (tmp_path / "a.html").read_text()
    assert (tmp_path / "a.html").read_text() == (tmp_path / "b.html").read_text()
    assert "this is the timetable" in run("validate spring.ctt a.csv --html a.csv", code=2)
