"""Start dbt on a database file.

dbt gets a process of its own because it keeps global state, takes its settings from the
environment, and holds on to its memory.
"""

import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import IO

from cbctt.warehouse.workspace import Workspace

PROJECT = Path(__file__).resolve().parents[1] / "dbt"


def target_path(workspace: Workspace, target: str) -> Path:
    """Each target has its own folder: dbt parses the whole project again when they alternate."""
    return workspace.dbt / target


def call_dbt(
    workspace: Workspace,
    database: Path,
    target: str,
    args: Sequence[str],
    output: IO[str] | None = None,
) -> int:
    """Run dbt with the profile's target `read` or `write`, and return its exit code."""
    # The user's own dbt settings are meant for other projects.
    environment = {name: value for name, value in os.environ.items() if not name.startswith("DBT_")}
    environment |= {
        # dbt-duckdb parses the path as a URL, so it gets a bare name and runs in the file's folder.
        "CBCTT_DATABASE": database.name,
        "DBT_PROJECT_DIR": str(PROJECT),
        "DBT_PROFILES_DIR": str(PROJECT),
        "DBT_TARGET": target,
        "DBT_TARGET_PATH": str(target_path(workspace, target)),
        "DBT_LOG_PATH": str(workspace.dbt / "logs"),
        "DO_NOT_TRACK": "1",
        "PYTHONUTF8": "1",
    }
    with subprocess.Popen(
        # -P: a folder in the workspace must not pass for a package.
        [sys.executable, "-P", "-m", "cbctt.warehouse.dbt_main", *args],
        cwd=database.parent,
        env=environment,
        stdin=subprocess.PIPE,
        stdout=output,
        stderr=output,
    ) as process:
        return process.wait()
