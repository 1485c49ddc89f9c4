import csv
import re
import unicodedata
from dataclasses import replace

import numpy as np
import pytest

from cbctt import InputError, read_instance, read_timetable, write_instance, write_timetable
from cbctt.solver.counts import count
from cbctt.solver.formats.instance_writer import format_instance
from cbctt.solver.instance import Course, Curriculum, Room
from cbctt.solver.timetable import Lecture


def test_every_field_is_read(tiny_path):
    instance = read_instance(tiny_path)
    assert (instance.name, instance.title) == ("spring", "Spring term")
    assert (instance.days, instance.periods_per_day) == (2, 3)
    assert instance.courses[0] == Course("Algèbre", "Noether", 2, 2, 30, True)
    assert instance.rooms == (Room("Hall", 40, 1), Room("Lab", 10, 2))
    assert instance.curricula == (Curriculum("CS-1", (0, 2)), Curriculum("CS-2", (1,)))
    assert instance.unavailabilities.tolist() == [[1, 0], [2, 5]]
    assert instance.forbidden_rooms.tolist() == [[2, 1]]
    assert instance.daily_lecture_bounds == (1, 2)


def test_counts_by_hand(tiny_path):
    assert count(read_instance(tiny_path)) == (
        *(5, 3, 2, 2, 2, 2, 3, 2),
        *(1, 2, 1, 2, 1, 2, 10, 40),
        *(2, 2 / 5, 3 / 6, 4 / 6),
    )


SAVED_AS = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "tabs": lambda text: text.replace(" ", "\t").encode(),
    "no-break spaces": lambda text: text.replace(" ", "\xa0").encode(),
    "more blank lines": lambda text: ("\n" + text.replace("\n", " \n\n")).encode(),
    "no blank lines": lambda text: text.replace("\n\n", "\n").strip().encode(),
    "lower case": lambda text: re.sub(r"\w+[:.]", lambda key: key[0].lower(), text).encode(),
    "space before colon": lambda text: text.replace(":", " :").encode(),
    "spaces in keywords": lambda text: text.replace("_", " ").encode(),
    "decomposed accents": lambda text: unicodedata.normalize("NFD", text).encode(),
}


@pytest.mark.parametrize("save", SAVED_AS.values(), ids=SAVED_AS)
def test_a_file_reads_the_same_however_it_is_saved(tiny_path, tiny_text, save):
    clean = format_instance(read_instance(tiny_path))
    tiny_path.write_bytes(save(tiny_text))
    assert format_instance(read_instance(tiny_path)) == clean


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("Courses: 3", "Courses: 4", "2: the header says Courses: 4, but COURSES lists 3"),
        ("Rooms: 2", "Rooms: 1000000000", "3: Rooms must be from 0 to 2,000"),
        ("Days: 2", "Days: 0", "4: Days must be from 1 to"),
        ("Days: 2\n", "", '8: the header has no "Days:" line'),
        ("Days: 2", "Dais: 2", '4: expected a header line .* did you mean "Days"'),
        ("Days: 2\nPeriods_per_day: 3", "Days: 99\nPeriods_per_day: 99", "5: the week has 9,801"),
        ("1 1 10 0", "1 1 10", "13: expected 6 fields"),
        ("1 1 10 0", "-1 1 10 0", '13: lectures must be a whole number, 0 or more, not "-1"'),
        ("Logic Noether", "Optics Noether", '14: course "Optics" is listed twice'),
        ("\nROOMS:", "\nROMS:", '16: "ROMS:" is not a section; did you mean "ROOMS"'),
        ("CS-2 1 Logic", "CS-2 1 logic", '22: .*not under COURSES; did you mean "Logic"'),
        ("CS-2 1 Logic", "CS-2 2 Logic", '22: curriculum "CS-2" says it has 2 courses'),
        ("CS-2 1 Logic", "CS-2 2 Logic Logic", '22: .* lists course "Logic" twice'),
        ("Optics 1 2", "Optics 1 3", "26: there is no slot 3"),
        ("Optics Lab", "Optics Attic", '29: .*room "Attic", which is not under ROOMS'),
        ("END.", "", '29: the file stops without "END."'),
        ("END.", "END.\nLogic 0 1", '32: there is text after "END."'),
    ],
)
def test_a_fault_is_reported_with_its_line(tiny_path, tiny_text, old, new, message):
    tiny_path.write_text(tiny_text.replace(old, new), encoding="utf-8")
    with pytest.raises(InputError, match=f"spring.ectt:{message}"):
        read_instance(tiny_path)


def test_another_encoding_is_named_as_the_cause(tiny_path, tiny_text):
    tiny_path.write_bytes(tiny_text.encode("cp1252"))
    with pytest.raises(InputError, match=":12: this is not UTF-8"):
        read_instance(tiny_path)


@pytest.mark.parametrize(
    ("name", "message"),
    [(".", "cannot be read: Is a directory"), ("b", "No such file"), ("a\0", "no file can be")],
)
def test_a_path_that_is_no_file(tmp_path, name, message):
    with pytest.raises(InputError, match=message):
        read_instance(tmp_path / name)


def test_identity_follows_what_counts(tiny_path, tiny_text):
    def identity(*edits):
        text = tiny_text
        for old, new in edits:
            assert old in text
            text = text.replace(old, new)
        tiny_path.write_text(text, encoding="utf-8")
        return read_instance(tiny_path).instance_id

    assert identity() == identity(
        ("Spring term", "Other"),
        ("Hall 40 1\nLab 10 2", "Lab 10 7\nHall 40 7"),
        ("Logic Noether 1 1 10 0\nOptics Hooke 2 1 45 0", "Optics Hooke 2 1 45 1\n@"),
        ("@", "Logic Noether 1 1 10 0"),
        ("Algèbre Optics", "Optics Algèbre"),
        ("Optics Lab", "Logic Hall"),
        ("Logic 0 0\nOptics 1 2", "Optics 1 2\nLogic 0 0\nLogic 0 0"),
        ("UnavailabilityConstraints: 2", "UnavailabilityConstraints: 3"),
    )
    changes = [("Hall 40", "Hall 41"), ("Logic 0 0", "Logic 0 1"), ("Hooke", "Noether")]
    assert len({identity(), *(identity(change) for change in changes)}) == 4


@pytest.mark.parametrize(
    "change",
    [
        {"days": 0},
        {"unavailabilities": np.array([[0, 6]])},
        {"curricula": (Curriculum("q", (0, 3)),)},
        {"curricula": (Curriculum("q", (0, 0)),)},
        {"rooms": (Room("r", 1), Room("r", 2))},
    ],
)
def test_an_instance_built_in_python_is_checked(tiny_path, change):
    with pytest.raises(InputError):
        replace(read_instance(tiny_path), **change)


def test_timetables_are_written_and_read_back(tiny_path):
    instance, path = read_instance(tiny_path), tiny_path.with_suffix(".sol")
    timetable = (Lecture("Algèbre", "Hall", 1, 2), Lecture("Logic", "Lab", 0, 1))
    write_timetable(timetable, path)
    assert path.read_text(encoding="utf-8") == "Algèbre Hall 1 2\nLogic Lab 0 1\n"
    assert read_timetable(path, instance) == timetable


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("Logic Lab 0", "expected 4 fields"),
        ("Logic lab 0 1", 'spring has no room "lab"; did you mean "Lab"'),
        ("Logic Lab 2 1", "there is no day 2"),
    ],
)
def test_a_faulty_timetable_is_reported_with_its_line(tiny_path, line, message):
    path = tiny_path.with_suffix(".sol")
    path.write_text(f"Optics Hall 0 0\n\n{line}\n")
    with pytest.raises(InputError, match=f"spring.sol:3: {message}"):
        read_timetable(path, read_instance(tiny_path))


def test_public_instances_are_written_back_word_for_word(shared, tmp_path):
    paths = [*shared.glob("instances/*/*.ectt"), *shared.glob("instances-ctt/*.ctt")]
    assert len(paths) == 78 + 21
    for path in paths:
        write_instance(read_instance(path), tmp_path / path.name)
        assert (tmp_path / path.name).read_text().split() == path.read_text().split()


def test_public_twins_share_an_id(shared):
    names = [
        "instances/itc2007/comp03.ectt",
        "instances-ctt/comp15.ctt",
        "instances-ctt/comp04.ctt",
    ]
    first, twin, other = (read_instance(shared / name).instance_id for name in names)
    assert first == twin != other


def test_counts_agree_with_the_published_features(shared):
    with (shared / "reference/generator_features.csv").open() as file:
        published = {row.pop("name"): row for row in csv.DictReader(file)}
    instance = read_instance(shared / "instances/dds/DDS1.ectt")
    ours, theirs = count(instance)._asdict(), published[instance.title]
    assert sorted(list(ours.values())[:16]) == sorted(map(float, theirs.values()))
    assert ours["max_courses_per_teacher"] == int(theirs["max_courses_per_teacher"])
