"""What a BI tool and a monitor see, with real clients and a build that needs no dbt."""

import resource
import shutil
import subprocess
import sys

import pytest

from cbctt.warehouse.dashboard import Dashboard, is_dashboard_current
from cbctt.warehouse.errors import DataTestError, WarehouseError
from cbctt.warehouse.landing import land_runs
from cbctt.warehouse.query import query
from cbctt.warehouse.status import StudyStatus, read_status
from cbctt.warehouse.workspace import Workspace
from tests.warehouse.changing import change
from tests.warehouse.records import solver_run


@pytest.fixture(autouse=True)
def published(workspace):
    change(workspace, "create schema marts; create table marts.t as select 1 as n")


@pytest.fixture
def dashboard(workspace):
    return Dashboard(workspace.root)


@pytest.mark.parametrize("read_only", [True, False])
def test_a_client_that_stays_connected_sees_new_rows(workspace, dashboard, client, read_only):
    viewer = client(read_only=read_only, database=dashboard.database)
    assert viewer.ask("from marts.t") == "[(1,)]"
    change(workspace, "update marts.t set n = 2")
    assert viewer.ask("from marts.t") == "[(2,)]"


def test_views_follow_the_tables_and_leave_users_their_own(workspace, dashboard, client):
    owner = client(read_only=False, database=dashboard.database)
    owner.ask("create table mine as select 7")
    said = []
    change(
        workspace,
        'drop table marts.t; create table results."a/b" as select 3 as "it\'s"; '
        'comment on column results."a/b"."it\'s" is \'Three.\'',
        say=lambda message: (said.append(message), owner.leave()),
    )
    assert "dashboard.duckdb" in said[0]
    assert query(dashboard, 'from results."a/b", mine')[1] == [(3, 7)]
    columns = "select table_name, comment from duckdb_columns() where not internal order by all"
    assert query(dashboard, columns)[1] == [("a/b", "Three."), ("mine", None)]
    assert [path.name for path in workspace.parquet.glob("*/*")] == ["a%2Fb.parquet"]


def test_a_users_file_stays_and_their_broken_view_is_passed_over(workspace, dashboard):
    (own := workspace.parquet / "marts" / "own.parquet").write_text("mine")
    said = []
    broken = "create table u (n int); create view marts.broken as from u; drop table u"
    change(workspace, f"{broken}; create table marts.z as select 5", say=said.append)
    assert 'leaves out marts."broken"' in said[0]
    assert (own.read_text(), query(dashboard, "from marts.t, marts.z")[1]) == ("mine", [(1, 5)])


def test_a_moved_workspace_gets_views_of_its_own(workspace, tmp_path):
    assert is_dashboard_current(workspace)
    moved = Workspace(shutil.move(workspace.root, tmp_path / "year=2"))
    assert not is_dashboard_current(moved)
    change(moved, "select 1")
    assert query(Dashboard(moved.root), "from marts.t")[1] == [(1,)]


def test_status_tells_of_a_build_that_was_not_published(workspace, cbctt, client):
    def fail():
        raise DataTestError("run_id=x", ["verdicts_agree"])

    succeeded_at = read_status(workspace)["refresh"]["succeeded_at"]
    land_runs(workspace, [solver_run("x")])
    with pytest.raises(DataTestError):
        change(workspace, "select 1", fail)
    writer = client(read_only=False)
    [status] = cbctt.json("status", "--workspace", workspace.root, code=1)
    assert status["refresh"]["failed_tests"] == ["verdicts_agree"]
    assert (status["refresh"]["succeeded_at"], status["pending_files"]) == (succeeded_at, 1)
    assert "run_id=x" in cbctt("status", "--workspace", workspace.root, code=1).stdout
    writer.leave()
    change(workspace, "select 1")
    assert read_status(workspace)["is_healthy"]


def test_status_follows_a_study(workspace):
    def state():
        status = read_status(workspace)
        return status["studies"][0]["state"], status["is_healthy"]

    with StudyStatus(workspace, "a.toml", pytest.fail) as status:
        status.begin("spring")
        assert state() == ("running", True)
        status.update(failed_files=["bad.ectt:1: no header"])
    assert state() == ("finished", False)
    with pytest.raises(KeyError), StudyStatus(workspace, "a.toml", pytest.fail):
        raise KeyError
    assert state() == ("failed", False)


def test_a_full_disk_leaves_the_warehouse_and_the_landed_runs(workspace):
    land_runs(workspace, [solver_run("a")])
    before = workspace.database.read_bytes()
    script = (
        "from cbctt.warehouse import refresh as r; import sys; r.refresh(r.Workspace(sys.argv[1]))"
    )
    done = subprocess.run(
        [sys.executable, "-c", script, workspace.root],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (len(before) + 4096,) * 2),
    )
    assert f"{WarehouseError.__name__}: " in done.stderr, done.stderr
    assert workspace.database.read_bytes() == before
    assert not list(workspace.drafts.iterdir())
    status = read_status(workspace)
    assert (status["is_healthy"], status["pending_files"]) == (False, 1)
