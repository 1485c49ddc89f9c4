"""How refreshes and studies went, kept in files that stay readable whoever holds the warehouse."""

import hashlib
import json
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Self, TypeAlias

from cbctt.warehouse import durable
from cbctt.warehouse.errors import DataTestError, NotStoredError, WarehouseError
from cbctt.warehouse.locks import holding, is_held
from cbctt.warehouse.workspace import Workspace

Record: TypeAlias = dict[str, Any]

_NO_REFRESH: Record = {"succeeded_at": None, "failed_at": None, "error": None, "failed_tests": []}


def read_status(workspace: Workspace) -> Record:
    """The last refresh, the files that wait or were set aside, and each study's last run."""
    if not workspace.state.is_dir():
        raise WarehouseError(f"nothing has run in {workspace.root} yet: `cbctt run` starts a study")
    refresh = last_refresh(workspace) | {"is_running": is_held(workspace.lock)}
    studies = [record for _, record in _studies(workspace)]
    set_aside = sorted(map(str, workspace.set_aside.glob("*/*")))
    has_failed = any(each["error"] or each["failed_files"] for each in studies)
    is_cut_short = any(each["state"] == "interrupted" for each in studies)
    return {
        "is_healthy": not (refresh["error"] or set_aside or has_failed or is_cut_short),
        "refresh": refresh,
        "pending_files": len(list(workspace.landing.glob("*/*.parquet"))),
        "set_aside": set_aside,
        "studies": studies,
    }


def last_refresh(workspace: Workspace) -> Record:
    return _NO_REFRESH | _read(workspace.status / "refresh.json")


@contextmanager
def recording_refresh(workspace: Workspace) -> Iterator[None]:
    path = workspace.status / "refresh.json"
    try:
        yield
    except NotStoredError:
        raise
    except Exception as error:
        tests = error.tests if isinstance(error, DataTestError) else ()
        failure = {"failed_at": _now(), "error": _describe(error), "failed_tests": tests}
        _write(path, last_refresh(workspace) | failure)
        raise
    _write(path, _NO_REFRESH | {"succeeded_at": _now()})


class StudyStatus:
    """The record of one run of the study in the file `source`."""

    def __init__(self, workspace: Workspace, source: str, say: Callable[[str], None]) -> None:
        self._workspace, self._say = workspace, say
        self._path = workspace.status / f"study-{_digest(source)}.json"
        self._lock = ExitStack()
        self._record: Record = {
            "study": Path(source).stem,
            "source": source,
            "state": "running",
            "started_at": _now(),
            "ended_at": None,
            "pending_jobs": 0,
            "failed_files": [],
            "error": None,
        }

    def begin(self, study: str) -> None:
        self._lock.enter_context(holding_study(self._workspace, study, self._say))
        self.update(study=study, started_at=_now())

    def update(self, **changes: object) -> None:
        self._record.update(changes)
        _write(self._path, self._record)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _kind: object, error: BaseException | None, _trace: object) -> None:
        with self._lock:
            if error is None:
                self.update(state="finished", ended_at=_now())
            elif isinstance(error, Exception):
                self.update(state="failed", error=_describe(error), ended_at=_now())


def holding_study(
    workspace: Workspace, study: str, say: Callable[[str], None]
) -> AbstractContextManager[None]:
    """Wait for any other run of the study, and keep the next one out."""
    return holding(_lock(workspace, study), f"waiting for another run of {study} to end", say)


def forget_study(workspace: Workspace, study: str) -> None:
    for path, record in _studies(workspace):
        if record["study"] == study:
            path.unlink()


def _studies(workspace: Workspace) -> Iterator[tuple[Path, Record]]:
    records = {path: _read(path) for path in workspace.status.glob("study-*.json")}
    for path, record in sorted(records.items(), key=lambda pair: pair[1]["started_at"]):
        if record["state"] == "running" and not is_held(_lock(workspace, record["study"])):
            record["state"] = "interrupted"
        yield path, record


def _lock(workspace: Workspace, study: str) -> Path:
    return workspace.status / f"study-{_digest(study)}.lock"


def _digest(name: str) -> str:
    return hashlib.sha256(name.encode(errors="replace")).hexdigest()[:16]


def _describe(error: Exception) -> str:
    return str(error) or type(error).__name__


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def _read(path: Path) -> Record:
    return dict(json.loads(path.read_bytes())) if path.exists() else {}


def _write(path: Path, record: Record) -> None:
    # On a full disk, the error that matters is the one that is being recorded.
    with suppress(OSError):
        durable.write_text(path, json.dumps(record))
