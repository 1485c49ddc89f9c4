"""The `report` command."""

from pathlib import Path
from typing import Annotated

import typer

from cbctt.cli.options import WorkspaceFolder
from cbctt.cli.output import show
from cbctt.warehouse.workspace import Workspace


def report(
    workspace: WorkspaceFolder = Path(),
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="FILE", help="Write here, not to the workspace's report.html."
        ),
    ] = None,
) -> None:
    """Write the findings and figures of every study as one HTML page."""
    from cbctt.flows.reporting import write_report

    show(str(write_report(Workspace(workspace), output)))
