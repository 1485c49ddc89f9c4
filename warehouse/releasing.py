"""What every change to the warehouse goes through, whether a refresh or dbt makes it."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import duckdb

from cbctt.warehouse.connection import Say, connect
from cbctt.warehouse.dashboard import update_dashboard
from cbctt.warehouse.errors import WarehouseError
from cbctt.warehouse.locks import holding
from cbctt.warehouse.publishing import publish
from cbctt.warehouse.schema import migrate
from cbctt.warehouse.status import recording_refresh
from cbctt.warehouse.workspace import Workspace

T = TypeVar("T")


def release(
    workspace: Workspace,
    build: Callable[[Path], T],
    say: Say,
    on_published: Callable[[T], None] | None = None,
) -> T:
    """Under the workspace's lock: publish what `build` makes of a migrated copy, and record it."""

    def migrate_and_build(draft: Path) -> T:
        with connect(draft, read_only=False) as connection:
            migrate(connection)
        return build(draft)

    waiting = "waiting for another refresh of this workspace"
    with holding(workspace.lock, waiting, say), recording_refresh(workspace):
        try:
            result = publish(workspace, migrate_and_build, say)
            if on_published is not None:
                on_published(result)
            update_dashboard(workspace, say)
        except (OSError, duckdb.OperationalError, duckdb.FatalException) as error:
            raise WarehouseError(f"cannot refresh {workspace.database}: {error}") from error
    return result
