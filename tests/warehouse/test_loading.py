from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta, timezone

import duckdb
import pyarrow as pa
import pytest

from cbctt.warehouse import landed_files, loading
from cbctt.warehouse.inventory import KnownRun, known_runs
from cbctt.warehouse.landing import land_instances, land_runs, land_study
from cbctt.warehouse.loading import load
from cbctt.warehouse.schema import migrate
from tests.warehouse.records import instance_row, run, sampler_run, solver_run, study

NOTHING = {"studies": 0, "instances": 0, "runs": 0, "verdicts": 0}


@pytest.fixture
def raw():
    with duckdb.connect() as connection:
        migrate(connection)
        yield connection


def rows(connection, sql):
    return connection.execute(sql).fetchall()


def test_runs_arrive_as_they_were_landed(workspace, raw):
    noon = datetime(2024, 1, 1, 12, tzinfo=timezone(timedelta(hours=2)))
    land_runs(workspace, [solver_run("a", finished_at=noon), sampler_run("b", [9, 7]), run("c")])

    assert load(workspace, raw, print).rows == NOTHING | {"runs": 3}
    assert rows(raw, "select run_id, cost from raw.runs order by all") == [
        ("a", 20),
        ("b", 7),
        ("c", None),
    ]
    assert rows(raw, "select finished_at, timetable[1], progress[2] from raw.runs limit 1") == [
        (
            datetime(2024, 1, 1, 10),
            {"course": "Algèbre", "room": "B'12", "day": 0, "slot": 1},
            {"iterations": 400, "cpu_seconds": 0.25, "cost": 20},
        )
    ]
    assert rows(raw, "from raw.plateaus order by all") == [
        ("b", 1, 9, 3, 10, 0.125, 1 - 2**63),
        ("b", 2, 7, 1, 20, 0.25, 2 - 2**63),
    ]


@pytest.mark.parametrize("batch_bytes", [1, loading.BATCH_BYTES])
def test_the_first_copy_of_a_key_stays(workspace, raw, monkeypatch, batch_bytes):
    monkeypatch.setattr(loading, "BATCH_BYTES", batch_bytes)
    for cost in (5, 6):
        land_runs(workspace, [sampler_run("a", [cost])])
        land_instances(workspace, [instance_row("id", rooms=cost)] * 2)

    assert load(workspace, raw, print).rows == NOTHING | {"instances": 1, "runs": 1}
    assert load(workspace, raw, print).rows == NOTHING
    assert rows(raw, "select cost from raw.plateaus") == [(5,)]
    assert rows(raw, "select rooms from raw.instances") == [(5,)]


def test_a_deleted_run_comes_back_without_its_old_plateaus(workspace, raw):
    land_runs(workspace, [sampler_run("a", [5, 6])])
    load(workspace, raw, print).files[0].unlink()
    raw.execute("delete from raw.runs")
    land_runs(workspace, [sampler_run("a", [7])])
    load(workspace, raw, print)

    assert rows(raw, "select cost from raw.plateaus") == [(7,)]


@pytest.mark.parametrize("batch_bytes", [1, loading.BATCH_BYTES])
def test_the_latest_membership_wins_and_old_names_stay(workspace, raw, monkeypatch, batch_bytes):
    monkeypatch.setattr(loading, "BATCH_BYTES", batch_bytes)
    land_study(workspace, study("s", {"x": "old", "y": "kept"}))
    land_study(workspace, study("s", {"x": "new", "y": "kept"}))
    land_study(workspace, study("empty", {}))
    for _ in range(2):
        load(workspace, raw, print)
        assert rows(raw, "select study, instances[1].instance_id from raw.studies order by 1") == [
            ("empty", None),
            ("s", "new"),
        ]
        assert rows(raw, "select instance, instance_id from raw.instance_names order by all") == [
            ("x", "new"),
            ("x", "old"),
            ("y", "kept"),
        ]


def truncate(workspace):
    land_runs(workspace, [sampler_run("bad")])
    path = landed_files.pending(workspace, "runs")[-1]
    path.write_bytes(path.read_bytes()[:-20])


def flip_a_plateau(workspace):
    land_runs(workspace, [sampler_run("bad", [0x5A5B5C5D])])
    path = landed_files.pending(workspace, "runs")[-1]
    path.write_bytes(path.read_bytes().replace(b"]\\[Z", b"^\\[Z"))


def break_a_constraint(workspace):
    land_runs(workspace, [sampler_run("bad", kind="oracle")])


def land_other_columns(workspace):
    landed_files.write(workspace, "runs", pa.table({"colour": ["red"]}))


@pytest.mark.parametrize(
    "spoil", [truncate, flip_a_plateau, break_a_constraint, land_other_columns]
)
def test_a_bad_file_is_set_aside_whole_and_the_rest_loads(workspace, raw, spoil):
    land_runs(workspace, [sampler_run("before")])
    spoil(workspace)
    land_runs(workspace, [sampler_run("after")])
    said = []

    done = load(workspace, raw, said.append)

    [bad] = done.set_aside
    assert list(workspace.set_aside.rglob("*.parquet")) == [bad.path]
    assert said == [f"set aside {bad.path}: {bad.reason}"]
    assert done.files == landed_files.pending(workspace, "runs")
    for table in ("runs", "plateaus"):
        stored = rows(raw, f"select distinct run_id from raw.{table} order by all")
        assert stored == [("after",), ("before",)]


def test_a_lack_of_memory_sets_no_file_aside(workspace, raw):
    land_runs(workspace, [sampler_run("a")])
    raw.execute("set memory_limit = '1MB'")
    with pytest.raises(duckdb.OutOfMemoryException):
        load(workspace, raw, print)
    assert len(landed_files.pending(workspace, "runs")) == 1


def test_threads_land_side_by_side(workspace, raw):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda i: land_runs(workspace, [sampler_run(f"r{i}")]), range(40)))
    assert load(workspace, raw, print).rows["runs"] == 40


def test_landing_nothing_leaves_no_file(workspace):
    land_runs(workspace, [])
    land_instances(workspace, [])
    assert not workspace.root.exists()


@pytest.mark.parametrize("spoil", [truncate, flip_a_plateau, land_other_columns])
def test_landed_runs_are_known_unless_unreadable(workspace, spoil):
    assert known_runs(workspace) == []
    land_runs(workspace, [solver_run("a"), solver_run("a")])
    spoil(workspace)
    assert known_runs(workspace) == [KnownRun("a", "series of a", 1000)]
