"""The commands on one timetable: `solve` and `validate`."""

import signal
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING, Annotated

import typer

import cbctt
from cbctt.cli.options import AsJson, InstanceFile, Seed
from cbctt.cli.output import INTERRUPTED, NEGATIVE, show, show_json, tell
from cbctt.cli.timetable_files import check_output, save_page, save_timetable

if TYPE_CHECKING:
    from cbctt.solver.search.run import Result


def solve(
    instance_file: InstanceFile,
    solver: Annotated[
        str,
        typer.Option(help="anneal, hls, hls_strict, sa, or the sampler ils_neutral or ils_strict."),
    ] = "anneal",
    seconds: Annotated[float | None, typer.Option(help="CPU seconds. [default: 10]")] = None,
    iterations: Annotated[
        int | None, typer.Option(help="Iterations instead; a seed then fixes the result.")
    ] = None,
    seed: Seed = 0,
    outputs: Annotated[
        list[Path] | None,
        typer.Option(
            "-o",
            "--output",
            metavar="FILE",
            help="Write the timetable here: .html draws it, .csv tabulates it. May be repeated.",
        ),
    ] = None,
    start: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A feasible timetable to start from.")
    ] = None,
    target: Annotated[
        int | None, typer.Option(min=0, metavar="COST", help="Stop once the cost is this low.")
    ] = None,
    workers: Annotated[
        int, typer.Option(min=1, help="Cores to use, each with the whole budget.")
    ] = 1,
    as_json: AsJson = False,
) -> None:
    """Find a timetable for an instance.

    Without -o or --json, the timetable is printed. Ctrl-C keeps the best one so far.
    """
    from cbctt.solver.feasibility.screening import screen
    from cbctt.solver.formats.timetable_file import format_timetable
    from cbctt.solver.kernels.jit import announce_compiling
    from cbctt.solver.search.algorithms import find_algorithm
    from cbctt.solver.search.run import load_kernels

    instance = cbctt.read_instance(instance_file)
    first = cbctt.read_timetable(start, instance) if start else None
    for output in outputs or ():
        check_output(output, instance=instance_file)
    with announce_compiling(tell):
        algorithm = find_algorithm(solver)
        if not screen(instance):
            load_kernels(algorithm)
    stop = Event()
    signal.signal(signal.SIGINT, lambda *_: stop.set())
    result = cbctt.solve(
        instance,
        solver,
        seconds=seconds,
        iterations=iterations,
        seed=seed,
        start=first,
        target=target,
        workers=workers,
        stop=stop,
    )
    if result.timetable is not None:
        for output in outputs or ():
            save_timetable(instance, result.timetable, output)
    if as_json:
        show_json(_as_record(instance.name, result))
    elif outputs or result.timetable is None:
        show(_describe(instance.name, result))
    else:
        print(format_timetable(result.timetable), end="", flush=True)
        tell(_describe(instance.name, result))
    if stop.is_set() or not result.is_feasible:
        raise typer.Exit(INTERRUPTED if stop.is_set() else NEGATIVE)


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
        for constraint, amount, description, *_ in validation.violations:
            show(f"{constraint.replace('_', ' ')} +{amount}: {description}")
        if validation.violations:
            show()
        for figure, value in validation.figures.items():
            show(f"{figure.replace('_', ' '):<27}{value:>7}")
        show(f"{'feasible' if validation.is_feasible else 'infeasible'}, cost {validation.cost}")
    if not validation.is_feasible:
        raise typer.Exit(NEGATIVE)


def _as_record(instance: str, result: "Result") -> dict[str, object]:
    return {
        "instance": instance,
        "solver": result.algorithm,
        "seed": result.seed,
        "is_feasible": result.is_feasible,
        "cost": result.cost,
        **(result.validation.costs if result.validation else {}),
        "reason": result.reason,
        "iterations": result.iterations,
        "cpu_seconds": result.cpu_seconds,
        **({"plateaus": [each._asdict() for each in result.plateaus]} if result.plateaus else {}),
    }


def _describe(instance: str, result: "Result") -> str:
    if result.validation is None:
        return f"{instance}: no timetable; {result.reason}"
    parts = ", ".join(
        f"{name.removesuffix('_cost').replace('_', ' ')} {cost}"
        for name, cost in result.validation.costs.items()
    )
    plateaus = f" and {len(result.plateaus):,} plateaus" if result.plateaus else ""
    return (
        f"{instance}: cost {result.cost} ({parts})\n{result.algorithm} made "
        f"{result.iterations:,} iterations{plateaus} in {result.cpu_seconds:.2f} CPU seconds"
    )
