"""A few marts over rows that belong in no warehouse, made by the dbt project's own SQL."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from graphlib import TopologicalSorter
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
from duckdb import DuckDBPyConnection

from cbctt.warehouse.connection import Say, connect
from cbctt.warehouse.dbt_process import call_dbt, target_path
from cbctt.warehouse.errors import WarehouseError
from cbctt.warehouse.loading import load
from cbctt.warehouse.schema import migrate
from cbctt.warehouse.workspace import Workspace


@contextmanager
def scratch_marts(
    like: Workspace, land: Callable[[Workspace], None], marts: Sequence[str], say: Say
) -> Iterator[DuckDBPyConnection]:
    """A temporary database with what `land` lands, and these marts of it.

    dbt takes seconds to start, so this replays what it compiled for `like`, if that is still
    there. The marts may depend on no seed, Python model or incremental model.
    """
    with TemporaryDirectory(prefix="cbctt-") as folder:
        scratch = Workspace(Path(folder))
        land(scratch)
        with connect(scratch.database, read_only=False) as connection:
            migrate(connection)
            load(scratch, connection, say)
            if _replay(connection, target_path(like, "write"), marts):
                yield connection
                return
        say("starting dbt, since the workspace lacks its compiled SQL")
        _run_dbt(scratch, marts)
        with connect(scratch.database, read_only=True) as connection:
            yield connection


def _replay(connection: DuckDBPyConnection, target: Path, marts: Sequence[str]) -> bool:
    """False, with nothing changed, if dbt's files are missing or damaged."""
    # Files in a workspace must reach no further than the scratch database.
    connection.execute("set enable_external_access = false")
    connection.begin()
    try:
        for statement in _statements(target, marts):
            connection.execute(statement)
    except (OSError, ValueError, KeyError, duckdb.Error):
        connection.rollback()
        return False
    connection.commit()
    return True


def _statements(target: Path, marts: Sequence[str]) -> Iterator[str]:
    nodes = json.loads((target / "manifest.json").read_bytes())["nodes"]
    parents: dict[str, list[str]] = {}
    wanted = [f"model.cbctt.{mart}" for mart in marts]
    for name in wanted:
        parents[name] = [n for n in nodes[name]["depends_on"]["nodes"] if n.startswith("model.")]
        wanted += [parent for parent in parents[name] if parent not in wanted]
    for name in TopologicalSorter(parents).static_order():
        node = nodes[name]
        sql = (target / "compiled" / "cbctt" / node["original_file_path"]).read_text("utf-8")
        yield f"create schema if not exists {node['schema']}"
        yield f"create {node['config']['materialized']} {node['relation_name']} as {sql}"


def _run_dbt(scratch: Workspace, marts: Sequence[str]) -> None:
    args = ["run", "--quiet", "--no-use-colors", "--select", *(f"+{mart}" for mart in marts)]
    with (scratch.root / "dbt.log").open("w+", encoding="utf-8") as log:
        if call_dbt(scratch, scratch.database, "write", args, log):
            log.seek(0)
            raise WarehouseError(f"dbt failed on the scratch database\n{log.read()}")
