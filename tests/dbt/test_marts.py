import json

import pytest

from cbctt.flows.public import MANIFEST
from cbctt.warehouse.dbt_process import target_path
from cbctt.warehouse.inventory import known_runs, known_verdicts
from cbctt.warehouse.landing import land_runs, land_study
from cbctt.warehouse.query import query
from cbctt.warehouse.refresh import refresh
from tests.dbt import sample
from tests.warehouse.records import run, solver_run, study


def test_every_mart_states_its_grain_and_tests_its_key(built, rows):
    manifest = json.loads((target_path(built, "write") / "manifest.json").read_bytes())
    keyed = {
        node["attached_node"].rpartition(".")[2]
        for node in manifest["nodes"].values()
        if node.get("test_metadata", {}).get("name") == "has_key"
    }
    grains = dict(
        rows("""
            select table_name, comment from duckdb_tables() where schema_name = 'marts'
            union all select view_name, comment from duckdb_views() where schema_name = 'marts'
        """)
    )
    assert keyed == grains.keys()
    assert all(grain.startswith("One row per") for grain in grains.values())


def test_every_mart_column_has_a_comment(rows):
    columns = rows("""
        select table_name, column_name, comment from duckdb_columns() where schema_name = 'marts'
    """)
    assert columns
    assert [column for column in columns if not column[2]] == []


def test_a_refresh_moves_the_landed_runs_into_the_file(built, rows):
    expected = sorted(run.run_id for run in sample.RUNS)
    assert sorted(run.run_id for run in known_runs(built)) == expected
    assert [run_id for (run_id,) in rows("select run_id from marts.runs order by all")] == expected
    assert not list(built.landing.rglob("*.parquet"))
    kept = {".cbctt", "dashboard.duckdb", "parquet", "warehouse.duckdb"}
    assert {path.name for path in built.root.iterdir()} == kept


def test_the_file_keeps_the_storage_format_of_duckdb_1(rows):
    assert rows(
        "select tags['storage_version'] from duckdb_databases() where path is not null"
    ) == [("v1.0.0+",)]


def test_a_name_is_current_as_the_latest_study_meant_it(rows):
    assert rows("""
        select instance, instance_id, is_current from marts.instances
        where instance = 'flat' or instance_id in ('bell', 'unnamed') order by all
    """) == [
        ("bell", "bell", True),
        ("bell's twin", "bell", True),
        ("flat", "bell", False),
        ("flat", "flat", True),
    ]


def test_performance_covers_the_finished_runs_of_both_twins(rows):
    columns = "study, instance, instance_id, solver, runs, feasible_runs, mean_cost, sd, best, "
    columns += "mean_cpu_seconds"
    figures = ("hls", 3, 2, 12, pytest.approx(8**0.5), 10, 3)
    assert rows(f"select {columns} from marts.solver_performance order by all") == [
        ("main", "bell", "bell", *figures),
        ("main", "bell's twin", "bell", *figures),
        ("main", "impossible", "impossible", "hls", 1, 0, None, None, None, 0.5),
    ]
    assert rows("select instance, run_id, budget, cost from marts.baseline_runs order by all") == [
        ("bell", "brief", 30, 40),
        ("bell's twin", "brief", 30, 40),
    ]


@pytest.mark.parametrize(
    ("network", "runs", "cpu_seconds"),
    [
        (("main", "bell", "ils_neutral", 1000), 6, 6 * 12.5),
        (("main", "bell", "ils_neutral", 250), 6, 6 * 12.5 / 4),
        (("timed", "flat", "ils_neutral", 2.5), 3, 3 * 2.5),
        (("main", "impossible", "ils_neutral", 250), 1, 0.5),
        (("main", "impossible", "ils_strict", 250), 0, 0),
    ],
)
def test_sampling_is_charged_within_its_budget(rows, network, runs, cpu_seconds):
    assert rows(
        "select runs, sampling_cpu_seconds from marts.networks "
        "where study = ? and instance = ? and sampler = ? and budget = ?",
        *network,
    ) == [(runs, cpu_seconds)]


def test_a_solver_run_shows_its_timetable_and_progress(rows):
    assert rows("from marts.timetables where run_id = 'good' order by all") == [
        ("good", "Algèbre", "B'12", 0, 1),
        ("good", "Logic", "A", 4, 6),
    ]
    assert rows("from marts.cost_over_time where run_id = 'good' order by all") == [
        ("good", 1, 0, 0, 60),
        ("good", 2, 400, 0.25, 10),
    ]


def test_verdicts_show_with_their_instances_and_witnesses(built, rows):
    assert rows("""
        select instance, feasibility.origin, verdict, lectures
        from marts.feasibility inner join marts.instances using (instance, instance_id, origin)
        order by all
    """) == [
        ("artificial-0-0", "artificial", "unknown", 77),
        ("flat", "real", "feasible", 20),
        ("refuted", "real", "infeasible", 30),
    ]
    assert rows("from marts.witnesses") == [("check of bell", "bell", "Logic", "A", 4, 6)]
    assert known_verdicts(built)["check of refuted"] == "infeasible"


def test_only_a_real_instance_that_may_be_feasible_has_networks(rows):
    assert rows("select distinct instance from marts.networks where study = 'timed'") == [("flat",)]


def test_the_wide_mart_has_every_landscape_feature(rows):
    features = [name for (name,) in rows("select distinct feature from marts.landscape_features")]
    unpivoted = f"""
        select network_id, feature, value
        from (select network_id, columns({features})::double from marts.network_features)
        unpivot include nulls (value for feature in (columns(* exclude (network_id))))
    """
    assert rows(f"{unpivoted} order by all") == rows("from marts.landscape_features order by all")


def test_published_costs_go_by_content_and_failures_rank_last(copy):
    public = {each.public_name: each for each in MANIFEST}
    comp03 = "1ccd38f1ed35f328"
    runs = [
        solver_run("1", 93, instance_id=comp03),
        solver_run("2", 70, instance_id=comp03, algorithm="sa"),
        run("3", instance_id=comp03, algorithm="sa"),
        solver_run("4", 65, instance_id="checksum"),
        solver_run("5", 20, instance_id="namesake"),
    ]
    record = study("p", {"renamed": comp03, "other": "checksum", "comp03": "namesake"}, runs)
    record.instances[1] = record.instances[1]._replace(file_sha256=public["EA01"].file_sha256)
    land_study(copy, record)
    land_runs(copy, runs)
    refresh(copy)
    assert query(
        copy,
        "select instance, solver, rank, best_known_cost, gap, relative_gap "
        "from marts.solver_performance where study = 'p' order by all",
    )[1] == [
        ("comp03", "hls", 1, None, None, None),
        ("other", "hls", 1, 65, 0, 0),
        ("renamed", "hls", 1, 62, 31, 0.5),
        ("renamed", "sa", 2, 62, 8, 8 / 62),
    ]
