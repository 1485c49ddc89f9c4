"""The `predict` command."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import cbctt
from cbctt.cli.options import AsJson, InstanceFile, WorkspaceFolder
from cbctt.cli.output import NEGATIVE, show, show_json, show_table, tell

if TYPE_CHECKING:
    from cbctt.flows.predicting import Prediction, SolverCost


def predict(
    instance_file: InstanceFile,
    study: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Whose models to use. [default: the latest with any]"),
    ] = None,
    workspace: WorkspaceFolder = Path(),
    as_json: AsJson = False,
) -> None:
    """Predict each solver's cost on an instance, from a probe of a few seconds."""
    from cbctt.flows import predicting
    from cbctt.solver.kernels.jit import announce_compiling

    instance = cbctt.read_instance(instance_file)
    with announce_compiling(tell):
        prediction = predicting.predict(instance, workspace, study, tell)
    if as_json:
        _show_records(instance.name, prediction)
    elif prediction.reason:
        show(f"{instance.name}: no prediction; {prediction.reason}")
    else:
        _show_costs(instance.name, prediction)
    for warning in _warnings(instance.name, prediction):
        tell(f"warning: {warning}")
    if prediction.reason:
        raise typer.Exit(NEGATIVE)


def _show_records(instance: str, prediction: "Prediction") -> None:
    about = {"instance": instance, **prediction._asdict()}
    del about["costs"]
    no_cost = dict.fromkeys(("solver", "predicted_cost", "low", "high"))
    for cost in [each._asdict() for each in prediction.costs] or [no_cost]:
        show_json({**cost, **about})


def _show_costs(instance: str, prediction: "Prediction") -> None:
    show(
        f'{instance}: mean costs as in the study "{prediction.study}", '
        f"from a probe of {prediction.sampling_cpu_seconds:.2f} CPU seconds"
    )
    rows = [
        (
            each.solver,
            _budget(each),
            round(each.predicted_cost),
            f"{each.low:.0f} to {each.high:.0f}",
            each.training_instances,
        )
        for each in prediction.costs
    ]
    show_table(["solver", "budget", "cost", "90% interval", "trained on"], rows)


def _budget(cost: "SolverCost") -> str:
    from cbctt.solver.search.budget import Budget

    if cost.budget is None:
        return "not stated"
    return str(Budget(cost.budget, "seconds" if cost.budget_unit == "seconds" else "iterations"))


def _warnings(instance: str, prediction: "Prediction") -> list[str]:
    warnings = [
        f"{each.solver} found a timetable in only {each.feasibility_rate:.0%} of the study's runs, "
        "and its cost is that of such runs"
        for each in prediction.costs
        if each.feasibility_rate < 1
    ]
    if ways := dict.fromkeys(way for each in prediction.costs for way in each.outside_training):
        outside = f"{instance} lies outside what the models have seen, so the intervals may fail"
        warnings.append("\n  ".join([outside, *ways]))
    return warnings
