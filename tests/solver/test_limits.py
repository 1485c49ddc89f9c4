import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from cbctt import InputError, Instance, read_instance, read_timetable, validate
from cbctt.solver import validator
from cbctt.solver.formats.text import MAX_FILE_MIB
from cbctt.solver.instance import LIMITS, Course, Curriculum

CAPPED = """
import resource
resource.setrlimit(resource.RLIMIT_AS, (600 << 20, 600 << 20))
resource.setrlimit(resource.RLIMIT_CPU, (10, 10))
from cbctt.cli.main import main
main()
"""


def test_a_billion_rooms_are_refused_under_a_memory_cap(tiny_path, tiny_text):
    tiny_path.write_text(tiny_text.replace("Rooms: 2", "Rooms: 1000000000"), encoding="utf-8")
    done = subprocess.run(
        [sys.executable, "-c", CAPPED, "validate", tiny_path, tiny_path],
        env={**os.environ, "OPENBLAS_NUM_THREADS": "1"},
        capture_output=True,
        text=True,
    )
    message = f'error: {tiny_path}:3: Rooms must be from 0 to 2,000, not "1000000000"\n'
    assert (done.returncode, done.stderr) == (2, message)


def test_a_huge_file_is_refused_unread(tiny_path):
    os.truncate(tiny_path, 2**40)
    with pytest.raises(InputError, match=f"over the limit of {MAX_FILE_MIB} MiB"):
        read_instance(tiny_path)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("Hall 40 1\n", "Hall 40 1\n" * 5_000, ":2017: ROOMS passes the limit of 2,000 lines"),
        ("Hooke", "H" * 301, ":14: there are 301 characters in a name"),
        ("Hooke", "H" + "\u0301\u0316" * 500_000, ":14: there are over 200 accents"),
        ("2 1 45", "2000 1 999999", ": there are 1,999,998,070 students summed over"),
    ],
    ids=["section", "name", "accents", "cost"],
)
def test_a_file_past_a_limit(tiny_path, tiny_text, old, new, message):
    tiny_path.write_text(tiny_text.replace(old, new), encoding="utf-8")
    with pytest.raises(InputError, match=f"spring.ectt{message}"):
        read_instance(tiny_path)


def test_totals_that_would_exhaust_memory():
    def build(courses, curricula=()):
        Instance("a", 10, 10, courses, (), curricula)

    with pytest.raises(InputError, match="24,496,500 pairs of conflicting courses"):
        build([Course(f"c{n}", "t", 0, 0, 0) for n in range(7_000)])
    with pytest.raises(InputError, match="5,001 different class sizes"):
        build([Course(f"c{n}", f"t{n}", 1, 0, n) for n in range(5_001)])
    with pytest.raises(InputError, match="2,002,000 lectures summed over the curricula"):
        build([Course("c", "t", 2_000, 0, 0)], [Curriculum("q", (0,))] * 1_001)


def test_a_timetable_past_a_limit(tiny_path, monkeypatch):
    instance, path = read_instance(tiny_path), tiny_path.with_suffix(".sol")
    path.write_text("Logic Lab 0 1\n" * 4)
    monkeypatch.setattr("cbctt.solver.formats.timetable_file._MAX_LINES", 3)
    with pytest.raises(InputError, match="sol:4: the timetable passes the limit of 3 lectures"):
        read_timetable(path, instance)
    monkeypatch.setattr(validator, "MAX_VIOLATIONS", 5)
    with pytest.raises(InputError, match="limit of 5 violations"):
        validate(instance, ())


def test_a_feasible_timetable_within_the_limits_can_be_validated_and_its_cost_stored():
    isolated = LIMITS["lectures summed over the curricula"]
    assert isolated + LIMITS["lectures"] + 2 * LIMITS["courses"] <= validator.MAX_VIOLATIONS
    assert (
        LIMITS["students summed over the lectures"]
        + validator.MIN_WORKING_DAYS_WEIGHT * LIMITS["days"] * LIMITS["courses"]
        + validator.COMPACTNESS_WEIGHT * isolated
        + LIMITS["lectures"]
    ) < 2**31


def test_the_manual_states_each_limit_and_the_public_figure_under_a_tenth_of_it(shared):
    manual = (Path(__file__).parents[2] / "docs/files.md").read_text(encoding="utf-8")
    stated = {
        what: tuple(int(number.replace(",", "")) for number in numbers)
        for what, *numbers in re.findall(r"^\| ([a-z ]+) \| ([\d,]+) \| ([\d,]+) \|$", manual, re.M)
    }
    figures = [measured(read_instance(path)) for path in shared.glob("instances/*/*.ectt")]
    for what, limit in LIMITS.items():
        largest = max(each[what] for each in figures)
        assert stated[what] == (limit, largest)
        assert limit >= 10 * largest


def measured(instance):
    courses, rooms, curricula = instance.courses, instance.rooms, instance.curricula
    names = [*instance.teachers, *(each.name for each in (*courses, *rooms, *curricula))]
    return {
        "courses": len(courses),
        "lectures": instance.lectures,
        "rooms": len(rooms),
        "curricula": len(curricula),
        "days": instance.days,
        "periods per day": instance.periods_per_day,
        "periods": instance.periods,
        "students": max(*(c.students for c in courses), *(room.seats for room in rooms)),
        "characters in a name": max(map(len, names)),
        "pairs of conflicting courses": sum(map(int.bit_count, instance.conflicts)) // 2,
        "different class sizes": len({c.students for c in courses}),
        "lectures summed over the curricula": sum(
            courses[c].lectures or 1 for each in curricula for c in each.courses
        ),
        "students summed over the lectures": sum(c.lectures * c.students for c in courses),
    }
