"""Build and test the marts with one `dbt build`, and explain a failure."""

import hashlib
import json
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any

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
    args = [*_BUILD, "--full-refresh"] if _record_definitions(draft) else [*_BUILD]
    results = target_path(workspace, "write") / "run_results.json"
    results.unlink(missing_ok=True)
    log = workspace.dbt / "logs" / "refresh.log"
    log.parent.mkdir(parents=True, exist_ok=True)
    with log.open("w", encoding="utf-8") as output:
        if call_dbt(workspace, draft, "write", args, output) == 0:
            return

    nodes = json.loads(results.read_bytes())["results"] if results.exists() else []
    if failed := [node for node in nodes if node["status"] == "fail"]:
        raise DataTestError(
            "\n".join(
                [
                    "data tests failed, so the warehouse is unchanged",
                    *(_describe(draft, node) for node in failed),
                    f"Rows that were not published are still in {workspace.landing}",
                ]
            ),
            [_name(node) for node in failed],
        )
    errors = [node["message"] for node in nodes if node["status"] == "error"]
    detail = errors or log.read_text(encoding="utf-8", errors="replace").splitlines()[-15:]
    raise WarehouseError("\n".join([f"dbt failed; its output is in {log}", *detail]))


def _record_definitions(draft: Path) -> bool:
    """Record what this build is made by, and tell whether the last was made by something else.

    An incremental model keeps its old rows, which is wrong once their definition has changed.
    """
    digest = hashlib.sha256(version("cbctt").encode())
    for path in sorted(
        [*PROJECT.glob("macros/*"), *PROJECT.glob("seeds/*"), *PROJECT.glob("models/*/*")]
    ):
        if path.is_file():
            digest.update(path.read_bytes())
    with connect(draft, read_only=False) as connection:
        [(last,)] = connection.execute(
            "select arg_max(definitions_hash, rowid) from raw.refreshes"
        ).fetchall()
        connection.execute(
            "insert into raw.refreshes values (?, ?)",
            [datetime.now(UTC).replace(tzinfo=None), digest.hexdigest()],
        )
    return bool(last != digest.hexdigest())


def _name(node: dict[str, Any]) -> str:
    """`test.cbctt.<name>`, followed by a hash if the test is generic."""
    return str(node["unique_id"]).split(".")[2]


def _describe(draft: Path, node: dict[str, Any]) -> str:
    with connect(draft, read_only=True) as connection:
        failing = connection.sql(node["compiled_code"]).limit(ROWS_SHOWN)
        rows = [zip(failing.columns, row, strict=True) for row in failing.fetchall()]
    lines = [", ".join(f"{column}={value}" for column, value in row) for row in rows]
    return "\n    ".join([f"  {_name(node)} (failing rows: {node['failures']})", *lines])
