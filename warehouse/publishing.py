"""Change the warehouse by building a copy and renaming it into place.

DuckDB admits one writer or many readers. A copy lets readers stay connected, and they never see
half a build. The rename must not overwrite what a read-write client did in the meantime.
"""

import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple, TypeVar

from cbctt.warehouse import durable
from cbctt.warehouse.connection import Say, connect, read_when_free, when_free
from cbctt.warehouse.workspace import Workspace

T = TypeVar("T")


class Stamp(NamedTuple):
    """Changes whenever the file does."""

    inode: int
    size: int
    modified_ns: int
    has_wal: bool


def publish(workspace: Workspace, build: Callable[[Path], T], say: Say) -> T:
    """Call `build` on a copy of the database, and publish the copy unless it raises.

    The caller holds the workspace's lock. If a client writes meanwhile, `build` runs again.
    """
    while True:
        with _draft(workspace) as draft:
            stamp = _copy(workspace, draft, say)
            result = build(draft)
            _checkpoint(draft, say)
            with _unwritable(workspace, say):
                if stamp_of(workspace) == stamp:
                    # Without a file, a log can only belong to one that was deleted.
                    _wal(workspace.database).unlink(missing_ok=True)
                    durable.rename(draft, workspace.database)
                    return result
        say("a client wrote to the warehouse during the refresh: building again")


@contextmanager
def _draft(workspace: Workspace) -> Iterator[Path]:
    shutil.rmtree(workspace.drafts, ignore_errors=True)  # What a killed refresh left.
    workspace.drafts.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=workspace.drafts) as folder:
        # dbt's views name their database, which is the stem of its file.
        yield Path(folder) / workspace.database.name


def _copy(workspace: Workspace, draft: Path, say: Say) -> Stamp | None:
    """Copy the warehouse at a moment when the file is whole, and return its stamp."""
    while True:
        with _unwritable(workspace, say):
            stamp = stamp_of(workspace)
        if stamp is None:
            draft.unlink(missing_ok=True)
            return None
        if stamp.has_wal:
            _checkpoint(workspace.database, say)
            continue
        # Closing the file drops this process's lock on it, so the copy cannot be made under one.
        shutil.copy(workspace.database, draft)
        with _unwritable(workspace, say):
            if stamp_of(workspace) == stamp:
                return stamp


@contextmanager
def _unwritable(workspace: Workspace, say: Say) -> Iterator[None]:
    """Wait for any read-write client to leave, and keep the next one out."""
    with ExitStack() as stack:
        if workspace.database.exists():
            stack.enter_context(read_when_free(workspace, say))
        yield


def _checkpoint(database: Path, say: Say) -> None:
    """Fold the write-ahead log into the file. Merely closing the file would hide a failure."""
    with when_free(lambda: connect(database, read_only=False), say) as connection:
        connection.execute("checkpoint")


def stamp_of(workspace: Workspace) -> Stamp | None:
    """None if there is no warehouse."""
    if not workspace.database.exists():
        return None
    status = workspace.database.stat()
    has_wal = _wal(workspace.database).exists()
    return Stamp(status.st_ino, status.st_size, status.st_mtime_ns, has_wal)


def _wal(database: Path) -> Path:
    return database.with_name(f"{database.name}.wal")
