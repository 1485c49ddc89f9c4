import csv
from pathlib import Path

from cbctt import read_instance, read_timetable, validate
from cbctt.solver.timetable import Lecture


def lectures(*lines):
    return tuple(
        Lecture(course, room, int(day), int(slot))
        for course, room, day, slot in map(str.split, lines)
    )


def test_every_violation_is_put_in_words(tiny_path):
    timetable = lectures("Algèbre Hall 0 0", "Algèbre Lab 0 2", "Logic Hall 0 0", "Optics Hall 0 2")
    validation = validate(read_instance(tiny_path), timetable)
    assert [each[:3] for each in validation.violations] == [
        ("lecture", 1, "course Optics needs 2 lectures and has 1"),
        (
            "conflict",
            1,
            "courses Algèbre and Logic share teacher Noether and both meet on day 0, slot 0",
        ),
        (
            "conflict",
            1,
            "courses Algèbre and Optics share curriculum CS-1 and both meet on day 0, slot 2",
        ),
        ("availability", 1, "course Logic is not available on day 0, slot 0"),
        ("room_occupation", 1, "room Hall holds Algèbre and Logic on day 0, slot 0"),
        (
            "room_capacity",
            20,
            "room Lab seats 10 of the 30 students of course Algèbre on day 0, slot 2",
        ),
        (
            "room_capacity",
            5,
            "room Hall seats 40 of the 45 students of course Optics on day 0, slot 2",
        ),
        ("min_working_days", 5, "course Algèbre should meet on 2 days, not 1"),
        ("compactness", 2, "curriculum CS-1 has an isolated lecture on day 0, slot 0"),
        ("compactness", 4, "curriculum CS-1 has an isolated lecture on day 0, slot 2"),
        ("compactness", 2, "curriculum CS-2 has an isolated lecture on day 0, slot 0"),
        ("room_stability", 1, "course Algèbre uses 2 rooms: Hall, Lab"),
    ]
    assert (validation.is_feasible, validation.cost) == (False, 39)


def test_the_night_does_not_join_two_lectures(tiny_path):
    timetable = lectures("Algèbre Hall 0 2", "Algèbre Hall 1 0")
    assert validate(read_instance(tiny_path), timetable).total("compactness") == 4


def test_a_repeated_line_counts_once(tiny_path):
    instance, once = read_instance(tiny_path), lectures("Optics Hall 0 0")
    twice = validate(instance, once + lectures("Optics Lab 0 0"))
    assert twice.figures == validate(instance, once).figures
    assert (len(twice.warnings), twice.lectures) == (1, once)


def test_agreement_with_the_official_validator(shared):
    with (shared / "timetables/verdicts.csv").open() as file:
        verdicts = list(csv.DictReader(file))
    assert len(verdicts) == 26
    for verdict in verdicts:
        instance = read_instance(shared / f"instances/itc2007/{verdict.pop('instance')}.ectt")
        timetable = read_timetable(shared / "timetables" / verdict.pop("file"), instance)
        assert validate(instance, timetable).figures == {k: int(v) for k, v in verdict.items()}


def test_the_record_has_the_cost_in_its_name(shared):
    [path] = Path(__file__).parents[2].glob("records/*.sol")
    name, cost = path.stem.split("-")
    instance = read_instance(shared / "instances" / "itc2007" / f"{name}.ectt")
    validation = validate(instance, read_timetable(path, instance))
    assert (validation.is_feasible, validation.cost) == (True, int(cost))
