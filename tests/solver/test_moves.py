"""The kernels against the validator, and against naive lists of each move's neighbours."""

from copy import deepcopy
from dataclasses import fields
from itertools import islice, product

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from cbctt import validate
from cbctt.solver.construction import place_lectures
from cbctt.solver.kernels.jit import kernel
from cbctt.solver.kernels.rng import exponential, make_rng
from cbctt.solver.kernels.state import make_state, to_timetable
from cbctt.solver.kernels.trail import COST, UNLIMITED, make_trail
from cbctt.solver.kernels.walk import Rule, to_thresholds, walk
from cbctt.solver.search.parameters import Phase
from cbctt.solver.timetable import Lecture

MOVES = [weight.name.removesuffix("_weight") for weight in fields(Phase)]
EVENLY = to_thresholds([1] * len(MOVES))
SHAPES = [
    {},
    {"days": 6, "slots": 1},
    {"days": 1, "slots": 12, "curricula": 0},
    {"days": 7, "slots": 20, "rooms": 2, "courses": 30, "curricula": 200},
    {"days": 2, "slots": 70, "rooms": 70},
    {"days": 3, "slots": 5, "rooms": 64, "courses": 128, "curricula": 64},
]


def constructed(instance, seed):
    state, rng = make_state(instance), make_rng(seed)
    if all(unplaced for _, unplaced in islice(place_lectures(instance, state, rng), 50)):
        return None
    trail = make_trail(state, rng)
    trail.tally[COST] = validate(instance, to_timetable(instance, state, state.placements)).cost
    return state, trail


def only(move, **rule):
    return Rule(to_thresholds([name == move for name in MOVES]), **rule)


@pytest.mark.parametrize("move", MOVES)
@settings(max_examples=30)
@given(seed=st.integers(0, 10_000), shape=st.sampled_from(SHAPES), is_climbing=st.booleans())
def test_a_move_is_feasible_and_priced_exactly(random_instance, move, seed, shape, is_climbing):
    instance = random_instance(seed, **shape)
    start = constructed(instance, seed)
    assume(start)
    state, trail = start
    rule = only(move, scan_most=0) if is_climbing else only(move, accept_most=UNLIMITED)
    for _ in range(15):
        before = trail.tally[COST]
        walk(state, trail, rule, 1)
        validation = validate(instance, to_timetable(instance, state, state.placements))
        assert validation.is_feasible
        assert validation.cost == trail.tally[COST]
        assert validation.cost <= before or not is_climbing
        walk(state, trail, Rule(EVENLY, temperature=2.0), 20)


class Neighbours:
    """Every timetable that each move can lead to, by trying all and asking the validator."""

    def __init__(self, instance, timetable):
        self.instance, self.timetable = instance, frozenset(timetable)
        self.rooms = [room.name for room in instance.rooms]
        self.times = list(product(range(instance.days), range(instance.periods_per_day)))
        self.courses = {course.name: course for course in instance.courses}

    def time(self):
        for old, time in product(self.timetable, self.times):
            if not self.occupant(self.timetable, old.room, *time):
                yield self.moved(self.timetable, old, old.room, *time)

    def room(self):
        for old, room in product(self.timetable, self.rooms):
            if not self.occupant(self.timetable, room, old.day, old.slot):
                yield self.moved(self.timetable, old, room, old.day, old.slot)

    def lecture(self):
        for old, room, time in product(self.timetable, self.rooms, self.times):
            if time != (old.day, old.slot):
                yield self.moved(self.timetable, old, room, *time)

    def room_stability(self):
        for course, room in product(self.courses, self.rooms):
            timetable = self.timetable
            for old in self.timetable:
                if old.course == course and old.room != room:
                    timetable = self.moved(timetable, old, room, old.day, old.slot)
            yield timetable

    def working_days(self):
        for old, day in product(self.timetable, range(self.instance.days)):
            yield from self.lowering("min_working_days", old, day, old.slot)

    def compactness(self):
        for curriculum in self.instance.curricula:
            names = {self.instance.courses[course].name for course in curriculum.courses}
            members = {each for each in self.timetable if each.course in names}
            for old in members:
                beside = {(o.day, o.slot + step) for o in members - {old} for step in (-1, 1)}
                if (old.day, old.slot) not in beside:
                    for time in beside.intersection(self.times):
                        yield from self.lowering("compactness", old, *time)

    def lowering(self, constraint, old, day, slot):
        students = self.courses[old.course].students
        free = [
            r for r in self.instance.rooms if not self.occupant(self.timetable, r.name, day, slot)
        ]
        own = [room for room in free if room.name == old.room]
        before = validate(self.instance, self.timetable).total(constraint)
        for room in own or [room for room in free if room.seats >= students]:
            timetable = self.moved(self.timetable, old, room.name, day, slot)
            if validate(self.instance, timetable).total(constraint) < before:
                yield timetable

    @staticmethod
    def occupant(timetable, *place):
        return {each for each in timetable if each[1:] == place}

    def moved(self, timetable, old, *place):
        occupant = self.occupant(timetable, *place)
        swapped = {Lecture(each.course, *old[1:]) for each in occupant}
        return timetable - {old} - occupant | {Lecture(old.course, *place)} | swapped


@pytest.mark.parametrize("move", MOVES)
def test_a_move_reaches_its_neighbours_and_nothing_else(random_instance, move):
    seen = 0
    for seed in range(4):
        instance = random_instance(seed, days=3, slots=4, rooms=3, courses=7, curricula=4)
        state, trail = constructed(instance, seed)
        start = frozenset(to_timetable(instance, state, state.placements))
        expected = {
            each
            for each in getattr(Neighbours(instance, start), move)()
            if each != start and validate(instance, each).is_feasible
        }
        reached = set()
        for draws in range(30_000):
            if draws >= 300 and reached >= expected:
                break
            moved = deepcopy(state)
            walk(moved, trail, only(move, accept_most=UNLIMITED), 1)
            reached.add(frozenset(to_timetable(instance, moved, moved.placements)))
        assert reached - {start} == expected
        seen += len(expected)
    assert seen


def test_a_walk_does_not_depend_on_its_chunks(random_instance):
    whole = constructed(random_instance(1), 1)
    whole[1].bound[0] = 80
    pieces = deepcopy(whole)
    rule = Rule(EVENLY, temperature=0.5, bound_decay=0.999)
    walk(*whole, rule, 5_000)
    for chunk in (1, 999, 0, 4_000):
        walk(*pieces, rule, chunk)
    assert (whole[0].placements == pieces[0].placements).all()
    assert (whole[1].tally == pieces[1].tally).all()


def test_annealing_accepts_a_rise_with_the_boltzmann_probability():
    @kernel
    def fill(values, rng):
        for index in range(len(values)):
            values[index] = exponential(rng)

    values = np.empty(4_000_000)
    fill(values, make_rng(0))
    for rise in (0.1, 1, 4, 9):
        expected = np.exp(-rise) * len(values)
        assert abs((values >= rise).sum() - expected) < 4 * expected**0.5 + 0.002 * expected
