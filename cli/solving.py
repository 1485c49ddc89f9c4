"""The `solve` command."""

import signal
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING, Annotated

import typer

import cbctt
from cbctt.cli.options import AsJson, InstanceFile, Seed
from cbctt.cli.output import INTERRUPTED, NEGATIVE, show, show_json, tell
from cbctt.cli.timetable_files import save_timetable
from cbctt.solver.errors import InputError

if TYPE_CHECKING:
    from cbctt.solver.outside import OutsideSolver
    from cbctt.solver.result import Result
    from cbctt.solver.search.algorithms import Algorithm
    from cbctt.solver.search.parameters import Parameters


def solve(
    instance_file: InstanceFile,
    solver: Annotated[
        str | None,
        typer.Option(
            help="A solver such as hls, or a sampler. [default: anneal, or that of --params]"
        ),
    ] = None,
    params: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Parameters, as a tuning study writes them.")
    ] = None,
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
    study: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A study that declares the --solver.")
    ] = None,
    command: Annotated[
        str | None,
        typer.Option(
            help="An outside solver, with {instance} (a .ctt), {output}, {seconds}, {seed}."
        ),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Find a timetable for an instance.

    Without -o or --json, the timetable is printed. Ctrl-C keeps the best one so far.
    """
    from cbctt.flows.output_files import check_output
    from cbctt.solver.feasibility.screening import screen
    from cbctt.solver.formats.timetable_file import format_timetable
    from cbctt.solver.kernels.jit import announce_compiling
    from cbctt.solver.search.algorithms import find_algorithm
    from cbctt.solver.search.budget import Budget
    from cbctt.solver.search.run import load_kernels
    from cbctt.solver.search.solve import DEFAULT_SECONDS

    instance = cbctt.read_instance(instance_file)
    first = cbctt.read_timetable(start, instance) if start else None
    for output in outputs or ():
        check_output(output, instance=instance_file, study=study, **{"parameter file": params})
    solver, parameters = _configuration(solver, params)
    outside, stop = _outside_solver(solver, study, command), Event()
    if params:
        _check_bearing(outside or find_algorithm(solver), parameters, params)
    if outside is None:
        with announce_compiling(tell):
            algorithm = find_algorithm(solver)
            if not screen(instance):
                load_kernels(algorithm)
    elif (iterations, first, target, workers) != (None, None, None, 1):
        raise InputError("an outside solver takes only --seconds and --seed")
    signal.signal(signal.SIGINT, lambda *_: stop.set())
    if outside is None:
        result = cbctt.solve(
            instance,
            solver,
            seconds=seconds,
            iterations=iterations,
            seed=seed,
            start=first,
            target=target,
            workers=workers,
            parameters=parameters,
            stop=stop,
        )
    else:
        budget = Budget.either(seconds, None, DEFAULT_SECONDS)
        result = outside.run(instance, budget.amount, seed, stop, parameters)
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


def _configuration(solver: str | None, file: Path | None) -> "tuple[str, Parameters]":
    meant_for, parameters = None, cbctt.Parameters()
    if file:
        from cbctt.flows.parameter_file import read_parameter_file

        meant_for, parameters = read_parameter_file(file)
    return solver or meant_for or "anneal", parameters


def _check_bearing(solver: "Algorithm | OutsideSolver", given: "Parameters", file: Path) -> None:
    """Parameters that are all another solver's would be passed over in silence."""
    default = cbctt.Parameters()
    if given != default and solver.settings(given) == solver.settings(default):
        raise InputError(f"none of these parameters changes {solver.name}; set --solver", file)


def _outside_solver(solver: str, study: Path | None, command: str | None) -> "OutsideSolver | None":
    if command is not None:
        from cbctt.solver.outside import OutsideSolver

        return OutsideSolver.declare("the command", command, Path.cwd())
    if study is None:
        return None
    from cbctt.flows.study_file import parse_study

    declared = parse_study(study)
    if solver not in declared.solvers:
        known = ", ".join(declared.solvers) or "none"
        raise InputError(f"--solver must name one of its outside solvers: {known}", study)
    return declared.outside_solver(solver, study.absolute().parent)


def _as_record(instance: str, result: "Result") -> dict[str, object]:
    return {
        "instance": instance,
        "solver": result.algorithm,
        "seed": result.seed,
        "is_feasible": result.is_feasible,
        "outcome": result.outcome,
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
    if result.wall_seconds is not None:
        times = f"{result.cpu_seconds:.2f} CPU seconds, {result.wall_seconds:.2f} on the clock"
        remark = f"; {result.reason}" if result.reason else ""
        return f"{instance}: cost {result.cost} ({parts})\n{result.algorithm} took {times}{remark}"
    plateaus = f" and {len(result.plateaus):,} plateaus" if result.plateaus else ""
    return (
        f"{instance}: cost {result.cost} ({parts})\n{result.algorithm} made "
        f"{result.iterations:,} iterations{plateaus} in {result.cpu_seconds:.2f} CPU seconds"
    )
