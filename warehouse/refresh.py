"""Bring the warehouse up to date with what has landed."""

import logging
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple, TypeAlias

from duckdb import DuckDBPyConnection

from cbctt.warehouse import landed_files
from cbctt.warehouse.connection import Say, connect, read_when_free
from cbctt.warehouse.dashboard import is_dashboard_current
from cbctt.warehouse.loading import LOADERS, Load, SetAside, load
from cbctt.warehouse.marts import build_marts, has_current_definitions
from cbctt.warehouse.releasing import release
from cbctt.warehouse.schema import FORMAT_VERSION, checked_version
from cbctt.warehouse.status import last_refresh
from cbctt.warehouse.workspace import Workspace

log = logging.getLogger(__name__)

Step: TypeAlias = Callable[[DuckDBPyConnection], object]


class Refresh(NamedTuple):
    loaded: Mapping[str, int]
    """How many `runs`, `verdicts` and `instances` are new, and how many `studies` were landed."""
    set_aside: tuple[SetAside, ...]


def refresh(
    workspace: Workspace, fit: Step | None = None, say: Say = log.info, edit: Step | None = None
) -> Refresh:
    """Load, call `edit`, build the marts, test them and call `fit`, on a copy; then publish it.

    On any error the warehouse and the landed files stay as they were, except for files that
    were set aside. The steps are called again if a client's write forces a second build.
    """
    set_aside: list[SetAside] = []

    def build(draft: Path) -> Load:
        with connect(draft, read_only=False) as connection:
            loaded = load(workspace, connection, say)
            if edit is not None:
                edit(connection)
        set_aside.extend(loaded.set_aside)
        say("building and testing the marts")
        build_marts(workspace, draft)
        if fit is not None:
            with connect(draft, read_only=False) as connection:
                fit(connection)
        return loaded

    def clear(loaded: Load) -> None:
        # Oldest first: after a crash here, no study's old membership outlives its new one.
        for path in loaded.files:
            path.unlink(missing_ok=True)
        landed_files.delete_abandoned(workspace)

    return Refresh(release(workspace, build, say, clear).rows, tuple(set_aside))


def upgrade(workspace: Workspace, say: Say) -> None:
    """Give a warehouse of an older format the tables of this version."""
    with read_when_free(workspace, say) as connection:
        version = checked_version(connection)
    if 0 < version < FORMAT_VERSION:
        say(f"upgrading the warehouse from format {version} to {FORMAT_VERSION}")
        refresh(workspace, say=say)


def is_up_to_date(workspace: Workspace, say: Say) -> bool:
    """Whether a refresh would change nothing."""
    if (
        not workspace.database.exists()
        or any(landed_files.pending(workspace, table) for table in LOADERS)
        or last_refresh(workspace)["error"]
        or not is_dashboard_current(workspace)
    ):
        return False
    with read_when_free(workspace, say) as connection:
        return has_current_definitions(connection)
