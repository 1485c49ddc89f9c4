"""The marts and results as Parquet files, with a small database of views over them.

A client that stays connected to the warehouse goes on seeing the file that a refresh has replaced.
A view over a Parquet file sees that file replaced.
"""

import glob
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import TypeAlias
from urllib.parse import quote, unquote

import duckdb

from cbctt.warehouse import durable
from cbctt.warehouse.connection import Say, connect, read_when_free
from cbctt.warehouse.publishing import publish
from cbctt.warehouse.quoting import identifier, literal
from cbctt.warehouse.workspace import Workspace

_Columns: TypeAlias = dict[str, tuple[str, str | None]]
"""The type and comment of each."""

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
    exported = _export_all(workspace, say)
    script = "\n".join(line for path, columns in exported.items() for line in _view(path, columns))
    record, dashboard = _record(workspace), Dashboard(workspace.root)
    earlier = record.read_bytes().decode() if record.exists() else None
    # A file that no view of ours has read is the user's.
    stale = [
        path
        for path in workspace.parquet.glob("*/*.parquet")
        if path not in exported and f" view {_name(path)} as " in (earlier or "")
    ]

    def define(draft: Path) -> None:
        with connect(draft, read_only=False) as connection:
            connection.begin()  # Alone, each of hundreds of statements would wait for the disk.
            connection.execute("create schema if not exists marts")
            connection.execute("create schema if not exists results")
            connection.execute(script + "".join(f"drop view if exists {_name(p)};" for p in stale))
            connection.commit()

    if script != earlier or not dashboard.database.exists():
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


def _export_all(workspace: Workspace, say: Say) -> dict[Path, _Columns]:
    """All files are written before any is put in place, so that they change nearly at once."""
    exported: dict[Path, _Columns] = {}
    with tempfile.TemporaryDirectory(dir=workspace.drafts) as folder:
        with read_when_free(workspace, say) as connection:
            for schema, table, columns in connection.execute(_RELATIONS).fetchall():
                path = workspace.parquet / schema / f"{quote(table, safe='')}.parquet"
                draft = literal(str(Path(folder, str(len(exported)))))
                try:
                    connection.execute(f"copy (from {_name(path)}) to {draft} (format parquet)")
                    exported[path] = columns
                except (duckdb.ProgrammingError, duckdb.DataError) as error:
                    say(f"the dashboard leaves out {_name(path)}, which is broken: {error}")
        for number, path in enumerate(exported):
            path.parent.mkdir(parents=True, exist_ok=True)
            durable.rename(Path(folder, str(number)), path)
    return exported


def _view(path: Path, columns: _Columns) -> Iterator[str]:
    # DuckDB refuses a view whose types have changed, so they are part of its definition.
    typed = ", ".join(
        f"{identifier(name)}::{kind} as {identifier(name)}" for name, (kind, _) in columns.items()
    )
    source = f"read_parquet({_pattern(path)}, hive_partitioning = false)"
    yield f"create or replace view {_name(path)} as select {typed} from {source};"
    for name, (_, comment) in columns.items():
        if comment:
            yield f"comment on column {_name(path)}.{identifier(name)} is {literal(comment)};"
