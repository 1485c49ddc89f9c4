"""Bring the warehouse up to date with what has landed."""

import logging
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

import duckdb
from duckdb import DuckDBPyConnection

from cbctt.warehouse.connection import Say, connect
from cbctt.warehouse.errors import WarehouseError
from cbctt.warehouse.loading import Load, SetAside, load
from cbctt.warehouse.marts import build_marts
from cbctt.warehouse.publishing import exclusive, publish
from cbctt.warehouse.workspace import Workspace

log = logging.getLogger(__name__)


class Refresh(NamedTuple):
    loaded: Mapping[str, int]
    """How many `runs`, `verdicts` and `instances` are new, and how many `studies` were landed."""
    set_aside: tuple[SetAside, ...]


def refresh(
    workspace: Workspace,
    fit: Callable[[DuckDBPyConnection], None] | None = None,
    say: Say = log.info,
) -> Refresh:
    """Load, build the marts, test them and call `fit`, all on a copy; then publish the copy.

    On any error the warehouse and the landed files stay as they were, except for files that
    were set aside. `fit` is called again if a client's write forces a second build.
    """
    set_aside: list[SetAside] = []

    def build(draft: Path) -> Load:
        with connect(draft, read_only=False) as connection:
            loaded = load(workspace, connection, say)
        set_aside.extend(loaded.set_aside)
        say("building and testing the marts")
        build_marts(workspace, draft)
        if fit is not None:
            with connect(draft, read_only=False) as connection:
                fit(connection)
        return loaded

    try:
        with exclusive(workspace, say):
            loaded = publish(workspace, build, say)
            # Oldest first: after a crash here, no study's old membership outlives its new one.
            for path in loaded.files:
                path.unlink(missing_ok=True)
    except (OSError, duckdb.OperationalError, duckdb.FatalException) as error:
        raise WarehouseError(f"cannot refresh {workspace.database}: {error}") from error
    return Refresh(loaded.rows, tuple(set_aside))
