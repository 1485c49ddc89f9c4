"""The marts and results as Parquet files, with a small database of views over them.

A client that stays connected to the warehouse goes on seeing the file that a refresh has replaced.
A view over a Parquet file sees that file replaced.
"""

import glob
import tempfile
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote, unquote

from duckdb import DuckDBPyConnection

from cbctt.warehouse import durable
from cbctt.warehouse.connection import Say, connect, read, when_free
from cbctt.warehouse.publishing import publish
from cbctt.warehouse.quoting import identifier, literal
from cbctt.warehouse.workspace import Workspace

# The two views over plateaus repeat the largest table once for each budget.
_RELATIONS = """
    select schema_name, table_name, map(list(column_name order by column_index),
        list([data_type, comment] order by column_index))
    from duckdb_columns()
    where schema_name in ('marts', 'results') and table_name not in ('plateaus', 'plateau_edges')
    group by schema_name, table_name
    order by schema_name, table_name
"""


class Dashboard(Workspace):
    """The workspace as a BI tool sees it. Users' own tables are as safe here as in the other."""

    @property
    def database(self) -> Path:
        return self.root / "dashboard.duckdb"


def update_dashboard(workspace: Workspace, say: Say) -> None:
    """Copy the published warehouse. The database is replaced only when its views must change."""
    views: list[str] = []
    with tempfile.TemporaryDirectory(dir=workspace.drafts) as folder:
        drafts: dict[Path, Path] = {}
        with when_free(lambda: read(workspace), say) as connection:
            for schema, table, columns in connection.execute(_RELATIONS).fetchall():
                path = workspace.parquet / schema / f"{quote(table, safe='')}.parquet"
                drafts[path] = Path(folder, f"{len(drafts)}.parquet")
                _export(connection, _name(path), drafts[path])
                views += _view(path, columns)
        for path, draft in drafts.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            durable.rename(draft, path)
    stale = {path for part in ("marts", "results") for path in workspace.parquet.glob(f"{part}/*")}
    stale -= drafts.keys()
    script, dashboard = "\n".join(views), Dashboard(workspace.root)

    def define(draft: Path) -> None:
        with connect(draft, read_only=False) as connection:
            connection.execute("create schema if not exists marts")
            connection.execute("create schema if not exists results")
            connection.execute(script + "".join(f"drop view if exists {_name(p)};" for p in stale))

    record = _record(workspace)
    if not (
        dashboard.database.exists() and record.exists() and record.read_bytes() == script.encode()
    ):
        publish(dashboard, define, say)
        for path in stale:
            path.unlink()
    durable.write_text(record, script)


def is_dashboard_current(workspace: Workspace) -> bool:
    """Whether it was written in this folder, after the warehouse last changed."""
    record = _record(workspace)
    return (
        Dashboard(workspace.root).database.exists()
        and record.exists()
        and record.stat().st_mtime_ns >= workspace.database.stat().st_mtime_ns
        and _pattern(workspace.parquet)[:-1] in record.read_text(encoding="utf-8")
    )


def _record(workspace: Workspace) -> Path:
    return workspace.parquet / "views.sql"


def _name(path: Path) -> str:
    return f"{path.parent.name}.{identifier(unquote(path.stem))}"


def _pattern(path: Path) -> str:
    return literal(glob.escape(str(path)))


def _export(connection: DuckDBPyConnection, relation: str, path: Path) -> None:
    connection.execute(f"copy (from {relation}) to {literal(str(path))} (format parquet)")


def _view(path: Path, columns: dict[str, tuple[str, str | None]]) -> Iterator[str]:
    # DuckDB refuses a view whose types have changed, so they are part of its definition.
    typed = ", ".join(
        f"{identifier(name)}::{kind} as {identifier(name)}" for name, (kind, _) in columns.items()
    )
    source = f"read_parquet({_pattern(path)}, hive_partitioning = false)"
    yield f"create or replace view {_name(path)} as select {typed} from {source};"
    for name, (_, comment) in columns.items():
        if comment:
            yield f"comment on column {_name(path)}.{identifier(name)} is {literal(comment)};"
