"""The `export` command."""

import sys
from collections import defaultdict
from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from typing import Annotated, Literal

import typer

from cbctt.cli.options import WorkspaceFolder
from cbctt.cli.output import show, tell
from cbctt.solver.errors import InputError
from cbctt.solver.wording import amount
from cbctt.warehouse.errors import WarehouseError
from cbctt.warehouse.workspace import Workspace


def export(
    form: Annotated[
        Literal["csv", "latex", "graphml", "timetables", "matilda"],
        typer.Argument(metavar="FORMAT"),
    ],
    name: Annotated[str | None, typer.Argument(metavar="[NAME]")] = None,
    output: Annotated[
        Path | None,
        typer.Option("-o", "--output", metavar="PATH", help="Write here instead of printing."),
    ] = None,
    study: Annotated[str | None, typer.Option(metavar="NAME", help="Only this study.")] = None,
    where: Annotated[
        list[str] | None,
        typer.Option(metavar="COLUMN=VALUE", help="Only these rows; may be repeated."),
    ] = None,
    columns: Annotated[
        str, typer.Option(metavar="A,B,...", help="Only these columns, for csv and latex.")
    ] = "",
    force: Annotated[bool, typer.Option("--force", help="Replace files that differ.")] = False,
    workspace: WorkspaceFolder = Path(),
) -> None:
    """Write tables, networks and timetables for other programs.

    \b
    csv TABLE          a mart or result table, for a spreadsheet
    latex TABLE        the same, for a paper
    graphml INSTANCE   a fitness network; a network_id also names one
    timetables -o DIR  each instance's best timetable, for the official validator
    matilda            features and solver costs, for instance space analysis
    """
    import duckdb

    from cbctt.flows.exporting import instance_space, networks, tables, timetables
    from cbctt.flows.exporting.selection import find_table
    from cbctt.flows.output_files import save_file, save_files
    from cbctt.solver.formats.spreadsheet import BYTE_ORDER_MARK
    from cbctt.warehouse.connection import read

    filters = _parse_filters([*([] if study is None else [f"study={study}"]), *(where or ())])
    chosen = [column.strip() for column in columns.split(",") if column.strip()]
    if chosen and form not in ("csv", "latex"):
        raise InputError("--columns is only for csv and latex")
    if name is not None and form in ("timetables", "matilda"):
        raise InputError(f"{form} takes no NAME; choose with --study or --where instance=NAME")
    with read(Workspace(workspace)) as connection:
        try:
            chunks: Iterable[bytes]
            if form == "timetables":
                if output is None:
                    raise InputError("name a folder for the timetables with -o")
                files = timetables.best_timetables(connection, filters, output, tell)
                save_files(output, {file: [text.encode()] for file, text in files.items()}, force)
                count = sum(file.endswith(".sol") for file in files)
                show(f"wrote {amount(count, 'timetable')} to {output}")
                return
            if form == "csv":
                chunks = tables.stream_csv(find_table(connection, name).where(filters), chosen)
                chunks = chain([BYTE_ORDER_MARK.encode()], chunks) if output else chunks
            elif form == "latex":
                table = find_table(connection, name).where(filters)
                chunks = [tables.format_latex(table, chosen).encode()]
            elif form == "graphml":
                chunks = [networks.format_network(connection, name, filters).encode()]
            else:
                chunks = [instance_space.format_metadata(connection, filters, tell).encode()]
            if output:
                save_file(output, chunks, force)
                show(f"wrote {output}")
            else:
                _print(chunks)
        except duckdb.Error as error:
            raise WarehouseError(str(error)) from error


def _parse_filters(conditions: Iterable[str]) -> dict[str, list[str]]:
    filters = defaultdict(list)
    for condition in conditions:
        column, equals, value = condition.partition("=")
        if not equals:
            raise InputError(f'--where needs COLUMN=VALUE, as in solver=sa, not "{condition}"')
        filters[column.strip()].append(value)
    return filters


def _print(chunks: Iterable[bytes]) -> None:
    for chunk in chunks:
        if sys.stdout.isatty():
            show(chunk.decode().removesuffix("\n"))
        else:
            sys.stdout.buffer.write(chunk)
    sys.stdout.flush()
