"""The options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

InstanceFile = Annotated[Path, typer.Argument(metavar="INSTANCE", help="A .ctt or .ectt file.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object per result.")]
Seed = Annotated[int, typer.Option(min=0, help="The seed of the random numbers.")]
WorkspaceFolder = Annotated[
    Path, typer.Option("--workspace", metavar="DIR", help="The folder with warehouse.duckdb.")
]
