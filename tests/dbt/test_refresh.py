"""Refreshes and dbt commands on a warehouse that exists. Each costs a start of dbt."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import duckdb
import pytest

from cbctt.flows.dropping import drop_and_refresh
from cbctt.flows.reporting import write_report
from cbctt.warehouse.connection import connect, read
from cbctt.warehouse.dashboard import Dashboard, is_dashboard_current
from cbctt.warehouse.dbt_process import PROJECT
from cbctt.warehouse.dbt_runner import run_dbt
from cbctt.warehouse.errors import DataTestError
from cbctt.warehouse.landing import land_runs, land_study
from cbctt.warehouse.query import query
from cbctt.warehouse.quoting import literal
from cbctt.warehouse.refresh import refresh
from cbctt.warehouse.results import replace_results
from cbctt.warehouse.schema import FORMAT_VERSION, MIGRATIONS
from cbctt.warehouse.status import read_status
from cbctt.warehouse.workspace import Workspace
from tests.dbt import sample
from tests.warehouse.records import solver_run, study


def tables(workspace):
    _, names = query(
        workspace,
        "select schema_name || '.' || table_name from duckdb_tables() "
        "where schema_name in ('intermediate', 'marts')",
    )
    return {name: query(workspace, f"from {name} order by all") for (name,) in names}


def network_ids(workspace):
    _, rows = query(
        workspace, "select study, instance, sampler, budget, network_id from marts.networks"
    )
    return {row[:4]: row[4] for row in rows}


def write(workspace, sql):
    with connect(workspace.database, read_only=False) as connection:
        connection.execute(sql)


def test_increments_equal_a_full_rebuild(copy, monkeypatch):
    """The study loses an instance, a budget and a run, and gains the runs that were late."""
    before = network_ids(copy)
    names = {name: id_ for name, id_ in sample.NAMES.items() if name != "narrow"}
    runs = [run for run in sample.SAMPLED if run.run_id != "run skewed ils_strict 0"]
    land_study(copy, study("main", names, runs + sample.UNFINISHED, sample.BUDGETS[1:]))
    land_runs(copy, sample.UNFINISHED)

    assert refresh(copy).loaded == {"studies": 1, "instances": 0, "runs": 3, "verdicts": 0}
    incremental = tables(copy)
    after = network_ids(copy)
    assert {key[1:3] for key in after if after[key] != before[key]} == {
        ("bell", "ils_neutral"),
        ("bell's twin", "ils_neutral"),
        ("skewed", "ils_strict"),
    }

    write(copy, "create or replace table raw.plateaus as from raw.plateaus order by random()")
    write(copy, "create or replace table raw.runs as from raw.runs order by random()")
    write(copy, "update marts.landscape_features set value = -1")
    monkeypatch.setenv("CBCTT_DUCKDB_THREADS", "1")
    assert run_dbt(copy, ["run", "--full-refresh"]) == 0
    assert tables(copy) == incremental
    features = "from marts.landscape_features order by all"
    assert query(Dashboard(copy.root), features) == query(copy, features)
    assert is_dashboard_current(copy)


@pytest.mark.parametrize("has_changed", [False, True])
def test_old_networks_are_rebuilt_only_after_their_definitions_change(copy, has_changed, capfd):
    marked = {
        "intermediate.int_plateaus_contracted": "size",
        "intermediate.int_nodes_grouped": "size",
        "intermediate.int_graphs_measured": "components",
        "marts.fitness_nodes": "degree_in_any",
        "marts.landscape_features": "value",
    }
    for table, column in marked.items():
        write(copy, f"update {table} set {column} = -7")
    write(copy, "create table mine as select 1")
    if has_changed:
        write(copy, "update raw.refreshes set definitions_hash = 'older'")

    def fit(connection):
        frame = connection.execute("select count(*) as networks from marts.networks").df()
        replace_results(connection, "counts", "main", frame, {})

    refresh(copy, fit)

    for table, column in marked.items():
        assert query(copy, f"select bool_or({column} = -7) from {table}")[1] == [(not has_changed,)]
    assert query(copy, "from results.counts, mine")[1] == [("main", len(network_ids(copy)), 1)]
    assert capfd.readouterr() == ("", "")


def test_a_failed_data_test_names_its_rows_and_publishes_nothing_until_they_are_dropped(copy):
    before = copy.database.read_bytes()
    land_runs(copy, [solver_run("miscounted", compactness_cost=4)])

    with pytest.raises(DataTestError, match="run_id=miscounted") as raised:
        refresh(copy, fit=pytest.fail)

    assert raised.value.tests == ("costs_equal_their_weighted_parts",)
    assert copy.database.read_bytes() == before
    assert len(list(copy.landing.rglob("*.parquet"))) == 1

    assert drop_and_refresh(copy, "run", ["miscounted"]) == 1
    assert read_status(copy)["is_healthy"]
    assert not list(copy.landing.rglob("*.parquet"))


def test_a_study_builds_before_any_run_has_finished(tmp_path):
    workspace = Workspace(tmp_path)
    land_study(workspace, study("early", {"x": "id"}, budgets=sample.BUDGETS[:1]))
    refresh(workspace)
    assert query(workspace, "select runs, plateaus, mean_cost from marts.networks")[1] == [
        (0, 0, None)
    ]

    runs = sample.traces("bell", "ils_neutral", 1)
    land_study(workspace, study("early", {"x": "bell"}, runs, sample.BUDGETS[3:4]))
    land_runs(workspace, runs)
    refresh(workspace)
    assert query(
        workspace, "select runs, plateaus, components, transitivity % 1 > 0 from marts.networks"
    )[1] == [(1, 100, 1, True)]


def test_dbt_ends_when_its_parent_is_gone():
    command = [sys.executable, "-m", "cbctt.warehouse.dbt_main", "--help"]
    done = subprocess.run(command, input=b"", capture_output=True)
    assert (done.returncode, done.stdout, done.stderr) == (1, b"", b"")


def test_a_reading_command_works_beside_a_reader(built, capfd):
    before = built.database.stat().st_mtime_ns
    with read(built):
        assert run_dbt(built, ["show", "--inline", "select 6 * 7 from {{ ref('runs') }}"]) == 0
    assert " 42 " in capfd.readouterr().out
    assert built.database.stat().st_mtime_ns == before


def test_a_failed_writing_command_publishes_nothing(copy):
    before = copy.database.read_bytes()
    assert run_dbt(copy, ["build", "--no-such-flag"]) == 2
    assert copy.database.read_bytes() == before


def test_plain_dbt_test_passes_beside_a_reader(copy):
    """In the layout of a checkout. This is what runs the unit tests and the exhaustive ones."""
    project = shutil.copytree(
        PROJECT, copy.root / "dbt", ignore=shutil.ignore_patterns("target", "logs", ".user.yml")
    )
    environment = {name: value for name, value in os.environ.items() if "DBT_" not in name}
    with read(copy):
        done = subprocess.run(
            [Path(sys.executable).with_name("dbt"), "test"],
            cwd=project,
            env=environment,
            capture_output=True,
            text=True,
        )
    assert done.returncode == 0, done.stdout
    assert "PASS int_nodes_grouped::group_b_falls_back_to_ninety_percent" in done.stdout
    assert "PASS plateaus_key" in done.stdout
    assert "deprecat" not in done.stdout.lower()
    assert not (project / ".user.yml").exists(), "dbt writes this file when telemetry is on"


def test_a_warehouse_of_format_1_is_upgraded_whole(copy):
    tables = [f"raw.{name}" for name in ("runs", "plateaus", "verdicts", "instances", "studies")]
    columns = {"raw.studies": "* exclude (trials, tests)"}

    def contents():
        return [query(copy, f"select {columns.get(t, '*')} from {t} order by all") for t in tables]

    before = contents()
    with duckdb.connect() as connection:
        connection.execute(f"attach {literal(str(copy.database))} as built")
        connection.execute(
            f"attach {literal(str(old := copy.root / 'old.duckdb'))} as old; use old"
        )
        connection.execute(MIGRATIONS[0].read_text(encoding="utf-8"))
        connection.execute("insert into raw.format values (1)")
        for table in (*tables, "raw.instance_names"):
            connection.execute(
                f"insert into {table} select {columns.get(table, '*')} from built.{table}"
            )
    networks = query(copy, "select network_id, plateaus from marts.networks order by all")
    old.replace(copy.database)
    write_report(copy)
    assert query(copy, "select max(version) from raw.format")[1] == [(FORMAT_VERSION,)]
    assert contents() == before
    assert query(copy, "select network_id, plateaus from marts.networks order by all") == networks


def test_dbts_version_is_told_without_starting_dbt(tmp_path, capfd):
    assert run_dbt(Workspace(tmp_path), ["--version"]) == 0
    assert capfd.readouterr().out.split()[::2] == ["dbt-core", "dbt-duckdb"]
