"""Whatever Python passes in, it is used rightly or refused with an `InputError`."""

import math
from dataclasses import fields, is_dataclass, replace
from decimal import Decimal

import numpy as np
import pytest

from cbctt import (
    InputError,
    Instance,
    Parameters,
    check,
    generate,
    predict,
    read_instance,
    solve,
    validate,
    write_instance,
    write_timetable,
)
from cbctt.solver.instance import Course, Curriculum, Room

NEVER_RIGHT = [object(), {"a": 1}, 1j, [None], np.array([[0.5, 1]]), [[0, 1], [2]]]
NO_COUNT = [*NEVER_RIGHT, "1", None, True, -1, 0.5, math.nan, math.inf, Decimal("sNaN"), -(9**9999)]


@pytest.fixture
def tiny(tiny_path):
    return read_instance(tiny_path)


def test_a_wrong_field_of_an_instance_is_refused(tiny):
    changes = [{field.name: value} for field in fields(Instance) for value in NEVER_RIGHT]
    for value in [*NO_COUNT, 2**63]:
        changes += [{"days": value}, {"periods_per_day": value}]
        changes += [{"rooms": (tiny.rooms[0], Room("Lab", value))}]
        changes += [{"curricula": (Curriculum("q", (value,)),)}]
        changes += [
            {"courses": (tiny.courses[0]._replace(**{name: value}), *tiny.courses[1:])}
            for name in ("lectures", "min_days", "students")
        ]
    for change in changes:
        with pytest.raises(InputError):
            replace(tiny, **change)


def test_numpy_integers_and_lists_give_the_same_instance():
    def build(number, rows):
        courses = rows((f"c{n}", f"t{n}", number(3), number(1), number(100)) for n in range(70))
        curricula = rows([("q", rows([number(1), number(69)]))])
        return Instance("a", number(20), number(20), courses, [("r", 5)], curricula, [(69, 399)])

    plain, narrow = build(int, tuple), build(np.int8, list)
    assert (narrow.lectures, narrow.periods, narrow.conflicts[1]) == (210, 400, 1 << 69)
    assert narrow.instance_id == plain.instance_id == build(float, list).instance_id


def test_an_instance_keeps_its_own_copy_of_an_array(tiny):
    barred = np.array([[0, 0]])
    instance = replace(tiny, unavailabilities=barred)
    barred[0] = 1, 1
    assert np.argwhere(~instance.is_available).tolist() == [[0, 0]]


def test_a_wrong_argument_is_refused(tiny):
    wrong = [each for each in NO_COUNT if each is not None]
    calls = [
        (solve, {name: value}) for name in ("iterations", "seed", "workers") for value in wrong
    ]
    calls += [(check, {"seed": value}) for value in wrong]
    for value in [*NEVER_RIGHT, "x"]:
        names = ("instance", "solver", "seconds", "start", "target", "parameters", "stop")
        calls += [(solve, {name: value}) for name in names]
        calls += [(check, {name: value}) for name in ("instance", "seconds", "stop")]
        calls += [
            (validate, {"timetable": value}),
            (validate, {"instance": value, "timetable": ()}),
        ]
    calls += [(validate, {"timetable": [("Logic", "Lab", value, 0)]}) for value in NO_COUNT]
    for function, arguments in calls:
        with pytest.raises(InputError):
            function(**{"instance": tiny, **arguments})


def test_generate_and_predict_refuse_a_wrong_argument_at_once(tiny, tmp_path):
    usual = {"like": [tiny, replace(tiny, days=3)], "count": 1, "seed": 0}
    assert len(list(generate(**usual))) == 1
    for value in NO_COUNT:
        for name in (*usual, "keep", "generator"):
            with pytest.raises(InputError):
                generate(**{**usual, name: value})
        with pytest.raises(InputError, match="the instance must be of type Instance"):
            predict(value, tmp_path)


def test_a_parameter_past_its_range_or_of_a_wrong_type_is_refused():
    usual = Parameters()
    for part in fields(usual):
        with pytest.raises(InputError, match=part.name):
            Parameters(**{part.name: [1]})
    for part in filter(is_dataclass, vars(usual).values()):
        for setting in fields(part):
            least, most = setting.metadata["range"]
            ends = [math.nextafter(least, -math.inf), math.nextafter(most, math.inf)]
            for value in [*NEVER_RIGHT, *ends, "1", None, math.nan, 9**9999]:
                with pytest.raises(InputError, match=setting.name):
                    replace(part, **{setting.name: value})


def test_any_kind_of_number_and_of_rows_gives_the_same_run(tiny):
    start = solve(tiny, "sa", iterations=1).timetable
    rows = ([course, room, np.uint8(day), float(slot)] for course, room, day, slot in start)
    usual = solve(tiny, "sa", iterations=200, seed=3, start=start)
    unusual = solve(tiny, "SA", iterations=np.uint8(200), seed=np.int8(3), start=rows)
    assert (unusual.timetable, unusual.iterations) == (usual.timetable, usual.iterations)


def test_a_start_from_another_instance_is_refused(tiny, random_instance):
    with pytest.raises(InputError, match='random has no course "Algèbre"'):
        solve(random_instance(0), start=check(tiny).witness)


@pytest.mark.parametrize("name", ["Linear algebra", "", "\udcff"])
def test_a_name_that_a_file_cannot_hold_leaves_the_file_as_it_was(tiny, tiny_path, tiny_text, name):
    instance = replace(tiny, courses=(Course(name, "t", 1, 1, 1), *tiny.courses[1:]))
    with pytest.raises(InputError, match="cannot be written"):
        write_instance(instance, tiny_path)
    with pytest.raises(InputError, match="cannot be written"):
        write_timetable([(name, "Lab", 0, 0)], tiny_path)
    assert tiny_path.read_text(encoding="utf-8") == tiny_text
