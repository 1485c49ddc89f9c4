"""The `validate` command."""

from pathlib import Path
from typing import Annotated

import typer

import cbctt
from cbctt.cli.options import AsJson, InstanceFile
from cbctt.cli.output import NEGATIVE, show, show_json, tell
from cbctt.cli.timetable_files import save_page


def validate(
    instance_file: InstanceFile,
    timetable_file: Annotated[
        Path,
        typer.Argument(
            metavar="TIMETABLE", help="A `course room day slot` line a lecture, or CSV."
        ),
    ],
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also draw it here, as weekly grids.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """List a timetable's violations and costs."""
    instance = cbctt.read_instance(instance_file)
    validation = cbctt.validate(instance, cbctt.read_timetable(timetable_file, instance))
    if html:
        from cbctt.flows.output_files import check_output

        check_output(html, instance=instance_file, timetable=timetable_file)
        save_page(instance, validation, html)
    for warning in validation.warnings:
        tell(f"warning: {warning}")
    if as_json:
        verdict = {"is_feasible": validation.is_feasible, "cost": validation.cost}
        violations = [
            {"constraint": each.constraint, "amount": each.amount, "description": each.description}
            for each in validation.violations
        ]
        show_json({**verdict, **validation.figures, "violations": violations})
    else:
        if lines := "".join(
            f"{constraint.replace('_', ' ')} +{amount}: {description}\n"
            for constraint, amount, description, *_ in validation.violations
        ):
            show(lines)
        for figure, value in validation.figures.items():
            show(f"{figure.replace('_', ' '):<27}{value:>7}")
        show(f"{'feasible' if validation.is_feasible else 'infeasible'}, cost {validation.cost}")
    if not validation.is_feasible:
        raise typer.Exit(NEGATIVE)
