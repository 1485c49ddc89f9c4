"""Races over made-up costs, whose best configuration is known."""

import math
from collections import Counter
from typing import NamedTuple

import pytest

from cbctt import InputError, Parameters
from cbctt.flows.study import Tuning
from cbctt.flows.tuning.race import Race, normalise
from cbctt.solver.search.space import make_space
from cbctt.solver.span import Declared, Span

DECLARED = {
    "heat": Declared(default=100.0, low=0.01, high=100.0, log=True),
    "tries": Declared(default=1, low=1, high=9),
    "mode": Declared(default="slow", choices=("slow", "fast")),
}
SPACE = make_space("mine", DECLARED, Parameters(), {})


class Planned(NamedTuple):
    run_id: tuple
    values: dict
    position: int


def plan(parameters, position):
    values = {name: each.default for name, each in DECLARED.items()}
    values |= parameters.outside.get("mine", {})
    return Planned((*values.values(), position), values, position)


def cost(run):
    """Least at heat 1 in the fast mode, on instances of very different costs."""
    penalty = abs(math.log10(run.values["heat"])) + (run.values["mode"] == "slow")
    return round(10 ** (2 + run.position % 3) * (1 + penalty))


def raced(seed=0, space=SPACE, price=cost, **table):
    costs, asked = {}, []
    race = Race(Tuning(**{"runs": 200, "trial_runs": 9} | table), space, plan, costs, seed)
    for runs in race.rounds():
        costs.update((run.run_id, price(run)) for run in runs)
        asked += runs
    return race, asked


@pytest.fixture(scope="module")
def finished():
    return raced()


def test_it_finds_the_best_configuration(finished):
    best = finished[0].best
    assert (best.values["mode"], type(best.values["tries"])) == ("fast", int)
    assert 0.7 < best.values["heat"] < 1.4
    assert 0.25 < best.normalised_cost < 0.31


def test_it_keeps_its_budget_and_drops_most_trials_early(finished):
    race, asked = finished
    assert 200 - 9 < len(asked) <= 200
    ends = Counter((trial.state, len(trial.results)) for trial in race.trials)
    assert set(ends) == {("dropped", 1), ("dropped", 3), ("completed", 9)}
    assert ends["dropped", 1] > ends["completed", 9]


def test_all_trials_meet_the_instances_in_one_order(finished):
    for trial in finished[0].trials:
        assert [run.position for run, _ in trial.results] == list(range(len(trial.results)))


def test_instances_that_leave_nothing_to_gain_come_last():
    race, _ = raced(runs=30, price=lambda run: {0: 0, 1: None, 3: 9}.get(run.position, cost(run)))
    for trial in race.trials[:2]:
        order = [run.position for run, _ in trial.results]
        assert order == [2, 4, 5, 6, 7, 8, 0, 1, 3][: len(order)]


def test_the_seed_and_the_costs_fix_a_race():
    first, again, other = (raced(seed, runs=60)[1] for seed in (1, 1, 2))
    assert first == again != other


def test_the_default_stays_unless_it_is_beaten():
    race, _ = raced(runs=30, price=lambda run: 5 if run.values["heat"] == 100 else None)
    assert len(race.trials) > 1
    assert race.best.parameters == Parameters()


def test_a_space_with_no_valid_configuration_is_refused():
    off = dict.fromkeys(("hill_climbing", "great_deluge", "annealing"), Span(choices=(False,)))
    with pytest.raises(InputError, match=r"no valid configuration.*at least one phase"):
        raced(space=make_space("hls", None, Parameters(), {"phases": off}))


@pytest.mark.parametrize(
    ("ours", "default", "expected"),
    [(0, 0, 1), (40, 90, 0.5), (10**6, 0, 10), (None, 5, 10), (5, None, 0.1), (None, None, 1)],
)
def test_normalised_costs(ours, default, expected):
    assert normalise(ours, default) == pytest.approx(expected)
