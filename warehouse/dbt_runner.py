"""`cbctt dbt ARGS`: any dbt command on a workspace, without harm to its readers."""

import sys
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

from cbctt.warehouse.connection import read, require_warehouse
from cbctt.warehouse.dbt_process import call_dbt
from cbctt.warehouse.marts import write_with_dbt
from cbctt.warehouse.refresh import upgrade
from cbctt.warehouse.releasing import release
from cbctt.warehouse.workspace import Workspace

_WRITING = {"build", "clone", "retry", "run", "run-operation", "seed", "snapshot"}
_READING = {"compile", "debug", "docs", "list", "ls", "parse", "show", "source", "test"}


class _DbtFailedError(Exception):
    def __init__(self, code: int) -> None:
        super().__init__("dbt failed, so the warehouse is unchanged")
        self.code = code


def run_dbt(workspace: Workspace, args: Sequence[str]) -> int:
    """Run dbt with its normal output, and return its exit code.

    A command that writes works on a copy, which is published if the command succeeds.
    """
    if {"--version", "-V", "-v"} & set(args):  # dbt would ask the internet for newer ones.
        print("\n".join(f"{name} {version(name)}" for name in ("dbt-core", "dbt-duckdb")))
        return 0
    command = next((arg for arg in args if arg in _WRITING | _READING), None)
    if command is None or {"-h", "--help"} & set(args):
        return call_dbt(workspace, Path.cwd() / workspace.database.name, "read", args)
    if command in _READING and "--store-failures" not in args:
        read(workspace).close()  # Explains a missing or newer warehouse better than dbt does.
        upgrade(workspace, _say)
        return call_dbt(workspace, workspace.database, "read", args)

    def build(draft: Path) -> None:
        code, _ = write_with_dbt(workspace, draft, args)
        if code:
            raise _DbtFailedError(code)

    require_warehouse(workspace)
    try:
        release(workspace, build, _say)
    except _DbtFailedError as failure:
        _say(str(failure))
        return failure.code
    return 0


def _say(message: str) -> None:
    print(message, file=sys.stderr)
