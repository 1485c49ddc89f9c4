"""The copy-and-rename protocol, with real clients and a build that needs no dbt."""

import os
import subprocess
import sys
import threading

import duckdb
import pytest
import yaml
from jinja2 import Template

from cbctt.warehouse import inventory
from cbctt.warehouse.connection import connect, settings
from cbctt.warehouse.dbt_process import PROJECT
from cbctt.warehouse.dbt_runner import run_dbt
from cbctt.warehouse.errors import WarehouseError
from cbctt.warehouse.inventory import known_runs
from cbctt.warehouse.landing import land_runs
from cbctt.warehouse.loading import load
from cbctt.warehouse.publishing import publish
from cbctt.warehouse.query import query
from cbctt.warehouse.refresh import refresh
from cbctt.warehouse.schema import FORMAT_VERSION
from cbctt.warehouse.workspace import Workspace
from tests.warehouse.changing import change
from tests.warehouse.records import solver_run


def numbers(workspace, table="t"):
    return [n for (n,) in query(workspace, f"from {table} order by all")[1]]


@pytest.fixture(autouse=True)
def published(workspace):
    change(workspace, "create table t as select 1 as n")


def test_a_connected_reader_blocks_nothing_and_keeps_its_view(workspace, client):
    reader = client(read_only=True)
    change(workspace, "insert into t values (2)")
    assert reader.ask("from t") == "[(1,)]"
    assert numbers(workspace) == [1, 2]


def test_a_reader_in_this_process_does_not_hide_the_new_file(workspace):
    with duckdb.connect(workspace.database, read_only=True):
        change(workspace, "insert into t values (2)")
        assert numbers(workspace) == [1, 2]


def test_a_writer_in_this_process_is_waited_for(workspace):
    writer = duckdb.connect(workspace.database)
    writer.execute("insert into t values (3)")
    change(workspace, "insert into t values (2)", say=lambda _: writer.close())
    assert numbers(workspace) == [1, 2, 3]


def test_a_failed_build_leaves_the_file_and_no_copy(workspace):
    before = workspace.database.read_bytes()
    with pytest.raises(ZeroDivisionError):
        change(workspace, "drop table t", meanwhile=lambda: 1 / 0)
    assert workspace.database.read_bytes() == before
    assert not list(workspace.drafts.iterdir())


def test_a_writer_is_named_and_waited_for(workspace, client):
    writer = client(read_only=False)
    writer.ask("create table mine as select 7")
    said = []

    def say(message):
        said.append(message)
        writer.leave()

    with pytest.raises(WarehouseError, match="another client"):
        query(workspace, "from t")
    change(workspace, "insert into t values (2)", say=say)

    assert f"PID {writer.process.pid}" in said[0]
    assert (numbers(workspace), numbers(workspace, "mine")) == ([1, 2], [7])


@pytest.mark.parametrize("ending", ["leave", "crash"])
def test_a_write_during_the_build_makes_it_start_again(workspace, client, ending):
    said = []

    def write_once():
        if not said:
            writer = client(read_only=False)
            writer.ask("create table mine as select 7")
            getattr(writer, ending)()

    change(workspace, "insert into t values (2)", write_once, said.append)

    assert len(said) == 1
    assert (numbers(workspace), numbers(workspace, "mine")) == ([1, 2], [7])
    assert not list(workspace.root.glob("*.wal"))


def test_the_log_of_a_deleted_warehouse_is_not_replayed(workspace, client):
    writer = client(read_only=False)
    writer.ask("insert into t values (3)")
    writer.crash()
    workspace.database.unlink()
    change(workspace, "create table t as select 5 as n")
    assert numbers(workspace) == [5]


def test_two_publishers_take_turns(workspace):
    is_waiting = threading.Event()
    second = threading.Thread(
        target=change,
        args=(workspace, "insert into t values (3)"),
        kwargs={"say": lambda _: is_waiting.set()},
    )

    def start_second():
        second.start()
        assert is_waiting.wait(30)

    change(workspace, "insert into t values (2)", start_second)
    second.join()
    assert numbers(workspace) == [1, 2, 3]


@pytest.mark.parametrize(
    "use",
    [
        refresh,
        known_runs,
        lambda workspace: query(workspace, "select 1"),
        lambda workspace: run_dbt(workspace, ["build"]),
        lambda workspace: run_dbt(workspace, ["test"]),
    ],
)
def test_a_newer_format_is_refused_untouched(workspace, use):
    with connect(workspace.database, read_only=False) as connection:
        connection.execute(f"insert into raw.format values ({FORMAT_VERSION + 1})")
    before = workspace.database.read_bytes()
    with pytest.raises(WarehouseError, match="newer"):
        use(workspace)
    assert workspace.database.read_bytes() == before


def test_a_file_that_is_no_database_is_refused_untouched(workspace):
    workspace.database.write_text("notes")
    with pytest.raises(WarehouseError, match="cannot open"):
        refresh(workspace)
    assert workspace.database.read_text() == "notes"


def test_a_run_stays_known_while_a_refresh_moves_it(workspace, monkeypatch):
    land_runs(workspace, [solver_run("a")])
    read_file = inventory.landed_files.read

    def build(draft):
        with connect(draft, read_only=False) as connection:
            return load(workspace, connection, pytest.fail)

    def refresh_then_read(path):
        monkeypatch.undo()
        publish(workspace, build, pytest.fail).files[0].unlink()
        return read_file(path)

    monkeypatch.setattr(inventory.landed_files, "read", refresh_then_read)
    assert [run.run_id for run in known_runs(workspace)] == ["a"]


def test_a_query_binds_parameters_and_names_its_columns(workspace):
    text = "'; drop table t; --"
    assert query(workspace, "select n, ? as said from t", [text]) == (["n", "said"], [(1, text)])


@pytest.mark.parametrize(
    ("sql", "message"),
    [
        ("selec 1", "syntax"),
        ("from nowhere", "nowhere"),
        ("drop table t", "read-only"),
        ("", "empty"),
    ],
)
def test_a_bad_query_is_explained(workspace, sql, message):
    with pytest.raises(WarehouseError, match=message):
        query(workspace, sql)


def test_a_missing_warehouse_is_explained_and_not_created(workspace):
    workspace.database.unlink()
    for use in (lambda: query(workspace, "select 1"), lambda: run_dbt(workspace, ["build"])):
        with pytest.raises(WarehouseError, match="no warehouse"):
            use()
    assert not workspace.database.exists()


def test_a_query_imports_nothing_heavy(workspace):
    code = (
        "import sys; from cbctt.warehouse import query, workspace;"
        "query.query(workspace.Workspace(sys.argv[1]), 'from t');"
        "print(*{'dbt', 'numpy', 'pandas', 'pyarrow'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code, workspace.root]).strip() == b""


@pytest.mark.parametrize(
    ("variables", "memory"),
    [
        ({}, "768MB"),
        ({"THREADS": "1"}, "768MB"),
        ({"THREADS": "8"}, "3072MB"),
        ({"THREADS": "8", "MEMORY": "1GB"}, "1GB"),
    ],
)
def test_dbt_has_the_same_settings(monkeypatch, variables, memory):
    monkeypatch.setattr(os, "environ", {f"CBCTT_DUCKDB_{k}": v for k, v in variables.items()})
    profile = yaml.safe_load((PROJECT / "profiles.yml").read_text())
    options = profile["cbctt"]["outputs"]["write"]["config_options"]
    rendered = {k: Template(str(v)).render(env_var=os.environ.get) for k, v in options.items()}
    assert rendered == {name: str(value) for name, value in settings().items()}
    assert rendered["memory_limit"] == memory


@pytest.mark.parametrize(("name", "value"), [("THREADS", "all"), ("MEMORY", "plenty")])
def test_a_bad_setting_is_explained(monkeypatch, tmp_path, name, value):
    monkeypatch.setenv(f"CBCTT_DUCKDB_{name}", value)
    with pytest.raises(WarehouseError, match=f"CBCTT_DUCKDB_{name}"):
        connect(tmp_path / "new.duckdb", read_only=False)


def test_a_path_that_duckdb_cannot_write_under_is_refused_at_once(tmp_path):
    with pytest.raises(WarehouseError, match="cannot write under"):
        Workspace(tmp_path / "why?")
