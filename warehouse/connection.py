"""Open DuckDB files, always with the same settings."""

import os
import time
from collections.abc import Callable
from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection

from cbctt.warehouse.errors import WarehouseBusyError, WarehouseError
from cbctt.warehouse.quoting import literal
from cbctt.warehouse.schema import checked_version
from cbctt.warehouse.workspace import Workspace

Say = Callable[[str], None]

RETRY_SECONDS = 0.25


def settings() -> dict[str, str | bool | int | float | list[str]]:
    """DuckDB's settings. dbt/profiles.yml has the same, for dbt run by hand."""
    # Each thread needs its share of the memory, so their number cannot follow the cores.
    threads = os.environ.get("CBCTT_DUCKDB_THREADS", "2")
    if not threads.isdecimal() or not int(threads):
        raise WarehouseError(f'CBCTT_DUCKDB_THREADS must be 1 or more, not "{threads}"')
    return {
        # Most BI drivers embed DuckDB 1, which cannot open a later storage format.
        "storage_compatibility_version": "v1.0.0",
        "autoinstall_known_extensions": False,
        "memory_limit": os.environ.get("CBCTT_DUCKDB_MEMORY", f"{384 * max(2, int(threads))}MB"),
        "threads": threads,
    }


def connect(database: Path, *, read_only: bool) -> DuckDBPyConnection:
    """Open the file that is at `database` now.

    `duckdb.connect(path)` would join any connection that this process has to that path, and so
    show a file that a refresh has replaced. Attaching it to a new database does not.
    """
    try:
        connection = duckdb.connect(config={**settings(), "temp_directory": f"{database}.tmp"})
    except duckdb.ParserException as error:
        raise WarehouseError(f"CBCTT_DUCKDB_MEMORY must be a size such as 2GB: {error}") from error
    mode = "read_only" if read_only else "read_write"
    try:
        connection.execute("set enable_progress_bar = false")
        connection.execute(f"attach {literal(str(database))} as warehouse (type duckdb, {mode})")
        connection.execute("use warehouse")
    except duckdb.Error as error:
        connection.close()
        # DuckDB has no exception class for either conflict.
        if "Could not set lock" in str(error) or "file handle conflict" in str(error):
            raise WarehouseBusyError(
                f"another client holds {database.name} open: {error}"
            ) from error
        raise WarehouseError(f"cannot open {database}: {error}") from error
    return connection


def require_warehouse(workspace: Workspace) -> None:
    if not workspace.database.exists():
        raise WarehouseError(
            f"there is no warehouse in {workspace.root} yet: `cbctt run` makes one"
        )


def read(workspace: Workspace) -> DuckDBPyConnection:
    """Open the published warehouse read-only, if there is one of a known format."""
    require_warehouse(workspace)
    connection = connect(workspace.database, read_only=True)
    try:
        checked_version(connection)
    except WarehouseError:
        connection.close()
        raise
    return connection


def read_when_free(workspace: Workspace, say: Say) -> DuckDBPyConnection:
    """`read`, once any read-write client has left."""
    return when_free(lambda: read(workspace), say)


def when_free(open_it: Callable[[], DuckDBPyConnection], say: Say) -> DuckDBPyConnection:
    """Call `open_it` until no client is in the way, and name each one that is."""
    said = None
    while True:
        try:
            return open_it()
        except WarehouseBusyError as error:
            if said != (message := f"waiting, because {error}"):
                say(said := message)
            time.sleep(RETRY_SECONDS)
