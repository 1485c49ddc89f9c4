"""The commands on the warehouse: `sql` and `dbt`."""

from pathlib import Path
from typing import Annotated

import typer

from cbctt.cli.options import AsJson, WorkspaceFolder
from cbctt.cli.output import show_json, show_table
from cbctt.solver.errors import InputError
from cbctt.warehouse.workspace import Workspace


def sql(
    statement: Annotated[str, typer.Argument(metavar="QUERY")],
    workspace: WorkspaceFolder = Path(),
    as_json: AsJson = False,
) -> None:
    """Run a read-only query on the warehouse."""
    from cbctt.warehouse.query import query

    columns, rows = query(Workspace(workspace), statement)
    if not as_json:
        show_table(columns, rows)
        return
    if len(set(columns)) < len(columns):
        repeated = max(columns, key=columns.count)
        raise InputError(f'two columns are called "{repeated}"; JSON needs one renamed with AS')
    for row in rows:
        show_json(dict(zip(columns, row, strict=True)))


def dbt(context: typer.Context, workspace: WorkspaceFolder = Path()) -> None:
    """Run dbt on the warehouse, as in `cbctt dbt test`."""
    from cbctt.warehouse.dbt_runner import run_dbt

    raise typer.Exit(run_dbt(Workspace(workspace), context.args))
