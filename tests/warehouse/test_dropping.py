from dataclasses import replace

import duckdb
import pandas as pd
import pytest

from cbctt.warehouse.dropping import drop
from cbctt.warehouse.errors import NotStoredError
from cbctt.warehouse.landing import (
    StudyBudget,
    StudyCheck,
    land_instances,
    land_runs,
    land_study,
    land_verdicts,
)
from cbctt.warehouse.loading import load
from cbctt.warehouse.results import finish_study, replace_results
from cbctt.warehouse.schema import migrate
from tests.warehouse.records import instance_row, sampler_run, solver_run, study, verdict


@pytest.fixture
def raw(workspace):
    """The study s has the twins x and y, and z; t has z. The run c is imported."""
    runs = [
        sampler_run("a", instance_id="1"),
        solver_run("b", instance_id="2"),
        sampler_run("c", instance_id="2", algorithm="mine"),
    ]
    budgets = [StudyBudget(name, 9, "iterations") for name in ("ils_neutral", "mine")]
    checks = [StudyCheck("x", "check of 1", "real", 0), StudyCheck("z", "check of 2", "real", 0)]
    first = study("s", {"x": "1", "y": "1", "z": "2"}, runs, budgets, checks=checks)
    members = [*first.runs[:2], first.runs[2]._replace(imported_as="mine")]
    land_study(workspace, replace(first, runs=members))
    land_study(workspace, study("t", {"z": "2"}, runs[1:2]))
    land_runs(workspace, runs)
    land_instances(workspace, [instance_row("1"), instance_row("2")])
    land_verdicts(workspace, [verdict("1", "feasible"), verdict("2", "feasible")])
    with duckdb.connect() as connection:
        migrate(connection)
        load(workspace, connection, pytest.fail)
        for name in "st":
            replace_results(connection, "scores", name, pd.DataFrame({"r2": [1]}), {})
            finish_study(connection, name)
        connection.execute("create table results.mine as select 's' as study")
        yield connection


def left(raw, **changes):
    """Whether all is as it was but for the changes, with values run together."""
    parts = {
        "runs": ("select run_id from raw.runs", "abc"),
        "traces": ("select distinct run_id from raw.plateaus", "ac"),
        "names": ("select instance from raw.instance_names", "xyz"),
        "instances": ("select instance_id from raw.instances", "12"),
        "verdicts": ("select instance_id from raw.verdicts", "12"),
        "members": ("select unnest(instances).instance from raw.studies", "xyzz"),
        "checks": ("select unnest(checks).instance from raw.studies", "xz"),
        "listed": ("select unnest(runs).run_id from raw.studies", "abbc"),
        "budgets": ("select unnest(budgets).sampler[1] from raw.studies", "im"),
        "finished": ("select study from raw.studies where finished_at is not null", "st"),
        "results": ("select study from results.scores", "st"),
        "own": ("select study from results.mine", "s"),
    }
    found = {k: "".join(sorted(v for (v,) in raw.sql(q).fetchall())) for k, (q, _) in parts.items()}
    assert found == {name: before for name, (_, before) in parts.items()} | changes


def test_a_study_leaves_its_runs(raw):
    drop(raw, "study", ["s"])
    left(raw, members="z", checks="", listed="b", budgets="", finished="t", results="t")


def test_a_twin_leaves_the_runs_of_the_other(raw):
    assert drop(raw, "instance", ["x"]) == (0, {"s": 1})
    left(raw, names="yz", members="yzz", checks="z", finished="t", results="t")


@pytest.mark.parametrize("names", [["x", "y"], ["1"]])
def test_an_instance_takes_all_that_is_its_own(raw, names):
    assert drop(raw, "instance", names) == (1, {"s": 1})
    changes = {"names": "z", "members": "zz", "checks": "z", "instances": "2", "verdicts": "2"}
    left(raw, runs="bc", traces="c", listed="bbc", finished="t", results="t", **changes)


def test_a_run_stays_planned(raw):
    assert drop(raw, "run", ["b"]) == (1, {"s": 1, "t": 1})
    left(raw, runs="ac", finished="")


def test_an_imported_sampler_goes_whole(raw):
    drop(raw, "solver", ["mine"])
    left(raw, runs="ab", traces="a", listed="abb", budgets="i", finished="t")


def test_one_unknown_name_drops_nothing(raw):
    with pytest.raises(NotStoredError, match='no run "nope"'):
        drop(raw, "run", ["a", "nope"])
    left(raw)
