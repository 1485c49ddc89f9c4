"""Build and test the marts with one `dbt build`, and explain a failure."""

import hashlib
import json
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import IO, Any

from duckdb import DuckDBPyConnection

from cbctt.warehouse.connection import connect
from cbctt.warehouse.dbt_process import PROJECT, call_dbt, target_path
from cbctt.warehouse.errors import DataTestError, WarehouseError
from cbctt.warehouse.workspace import Workspace

ROWS_SHOWN = 5

_BUILD = (
    "build",
    "--exclude-resource-type=unit_test",
    "--exclude=tag:exhaustive",
    "--no-use-colors",
    # The file log is a second copy of the output, at a level that prints every statement.
    "--log-level-file=none",
)


def build_marts(workspace: Workspace, draft: Path) -> None:
    """Bring the marts in `draft` up to date with its raw schema."""
    with connect(draft, read_only=False) as connection:
        # An incremental model keeps its old rows, which is wrong once their definition has changed.
        args = [*_BUILD] if has_current_definitions(connection) else [*_BUILD, "--full-refresh"]
        connection.execute(
            "insert into raw.refreshes values (?, ?)",
            [datetime.now(UTC).replace(tzinfo=None), _definitions_hash()],
        )
    log = workspace.dbt / "logs" / "refresh.log"
    log.parent.mkdir(parents=True, exist_ok=True)
    with log.open("w", encoding="utf-8") as output:
        code, nodes = write_with_dbt(workspace, draft, args, output)
    if code:
        errors = [node["message"] for node in nodes if node["status"] == "error"]
        text = log.read_text(encoding="utf-8", errors="replace").partition("Traceback (")[0]
        detail = errors or text.splitlines()[-15:]
        raise WarehouseError("\n".join([f"dbt failed; its output is in {log}", *detail]))


def write_with_dbt(
    workspace: Workspace, draft: Path, args: Sequence[str], output: IO[str] | None = None
) -> tuple[int, list[dict[str, Any]]]:
    """dbt's exit code and its result for each node. Failed data tests raise, with their rows."""
    results = target_path(workspace, "write") / "run_results.json"
    results.unlink(missing_ok=True)
    if (code := call_dbt(workspace, draft, "write", args, output)) == 0:
        return code, []
    nodes = []
    # dbt may have ended before or while it wrote them, on a full disk for one.
    with suppress(FileNotFoundError, json.JSONDecodeError):
        nodes = json.loads(results.read_bytes())["results"]
    failed = [n for n in nodes if n["status"] == "fail" and n["unique_id"].startswith("test.")]
    if not failed:
        return code, nodes
    lines = [
        "data tests failed, so the warehouse is unchanged",
        *(_describe(draft, node) for node in failed),
        "`cbctt drop` deletes the runs, instances or studies at fault",
    ]
    raise DataTestError("\n".join(lines), [_name(node) for node in failed])


def has_current_definitions(connection: DuckDBPyConnection) -> bool:
    """Whether the last build was made by this version's dbt project."""
    [(last,)] = connection.execute(
        "select arg_max(definitions_hash, rowid) from raw.refreshes"
    ).fetchall()
    return bool(last == _definitions_hash())


def _definitions_hash() -> str:
    digest = hashlib.sha256(version("cbctt").encode())
    for pattern in ("macros/*", "seeds/*", "models/*/*"):
        for path in sorted(PROJECT.glob(pattern)):
            if path.is_file():
                digest.update(path.read_bytes())
    return digest.hexdigest()


def _name(node: dict[str, Any]) -> str:
    """`test.cbctt.<name>`, followed by a hash if the test is generic."""
    return str(node["unique_id"]).split(".")[2]


def _describe(draft: Path, node: dict[str, Any]) -> str:
    with connect(draft, read_only=True) as connection:
        failing = connection.sql(node["compiled_code"]).limit(ROWS_SHOWN)
        rows = [zip(failing.columns, row, strict=True) for row in failing.fetchall()]
    lines = [", ".join(f"{column}={value}" for column, value in row) for row in rows]
    return "\n    ".join([f"  {_name(node)} (failing rows: {node['failures']})", *lines])
