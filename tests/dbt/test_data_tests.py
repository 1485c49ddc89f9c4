"""Each data test passes on good data, and finds the damage that it is there for."""

import shutil

import pytest

from cbctt.warehouse.connection import connect
from cbctt.warehouse.dbt_process import PROJECT, target_path

NODES = "update marts.fitness_nodes set"
RUNS = "update marts.runs set"
GOOD = "where run_id = 'good'"
PLATEAU = "where run_id = 'run bell ils_neutral 0' and position"

DAMAGE = {
    "plateaus_are_conserved": [
        f"{NODES} plateaus = plateaus + 1 where rowid = 0",
        f"{NODES} size = size + 1 where rowid = 0",
        "delete from marts.fitness_nodes",
        "delete from raw.plateaus",
    ],
    "transitions_are_conserved": [
        "delete from marts.fitness_edges where rowid = 0",
        f"{NODES} loops = loops + 1 where rowid = 0",
    ],
    "budgets_keep_prefixes": [
        f"delete from raw.plateaus {PLATEAU} = 2",
        f"update raw.plateaus set position = 1 {PLATEAU} = 2",
        f"update raw.plateaus set iterations = 1 {PLATEAU} = 50",
    ],
    "groups_partition_the_nodes": [
        f"{NODES} fitness_group = null where rowid = 0",
        f"{NODES} fitness_group = 'C' where fitness_group = 'B'",
        f"{NODES} fitness_group = 'A' where fitness_group = 'C'",
    ],
    "costs_equal_their_weighted_parts": [
        f"{RUNS} cost = cost + 1 {GOOD}",
        f"{RUNS} cost = cost + 1, min_working_days_cost = 6 {GOOD}",
        f"{RUNS} cost = cost + 1, compactness_cost = 3 {GOOD}",
        f"{RUNS} cost = cost - 2, room_stability_cost = -1 {GOOD}",
        f"{RUNS} compactness_cost = null {GOOD}",
        f"{RUNS} is_feasible = false {GOOD}",
    ],
    "verdicts_agree": [
        f"{RUNS} instance_id = 'refuted' {GOOD}",
        "update marts.feasibility set instance_id = 'refuted' where verdict = 'feasible'",
    ],
    "tuning_never_sees_its_test": [
        "insert into marts.tuning_runs (study, instance_id) values ('main', 'bell');"
        "insert into marts.tuning_test_runs (study, instance_id) values ('main', 'bell')"
    ],
    "runs_key": [
        f"insert into marts.runs from marts.runs {GOOD}",
        f"{RUNS} run_id = null {GOOD}",
    ],
}


@pytest.mark.parametrize(
    ("name", "damage"), [(name, each) for name, ways in DAMAGE.items() for each in ways]
)
def test_a_data_test_fires(built, tmp_path, name, damage):
    [compiled] = (target_path(built, "write") / "compiled").rglob(f"{name}.sql")
    database = tmp_path / "warehouse.duckdb"
    shutil.copy(built.database, database)
    with connect(database, read_only=False) as connection:
        assert not connection.execute(compiled.read_text("utf-8")).fetchall()
        connection.execute(damage)
        assert connection.execute(compiled.read_text("utf-8")).fetchall()


def test_every_invariant_is_shown_to_fire():
    assert {path.stem for path in PROJECT.glob("tests/*.sql")} == DAMAGE.keys() - {"runs_key"}
