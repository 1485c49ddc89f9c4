"""What a finished study prints: its main results, and what to try next."""

import shlex
from pathlib import Path

from cbctt.cli.output import show, show_table
from cbctt.flows.sources import SYNTHETIC
from cbctt.solver.wording import amount
from cbctt.warehouse.query import query
from cbctt.warehouse.workspace import Workspace

_TABLES = {
    "Solvers: mean cost over the instances": """
        select
            solver,
            round(avg(mean_cost), 1) as mean_cost,
            count(mean_cost) as instances_solved,
            count(*) as instances
        from marts.solver_performance
        where study = $1
        group by all
        order by mean_cost, solver
    """,
    "Fitness networks at the longest budget: means over the instances": """
        select
            sampler,
            round(avg(plateaus)) as plateaus,
            round(avg(nodes)) as nodes,
            round(avg(mean_cost), 1) as mean_cost
        from marts.networks
        where study = $1 and budget = (select max(budget) from marts.networks where study = $1)
        group by all
        order by sampler
    """,
    "Predicting a solver's cost: R² on held-out instances, nested protocol": """
        select
            feature_set || if(is_baseline, ' (baseline)', '') as features,
            round(min(r2), 3) as lowest,
            round(median(r2), 3) as median,
            round(max(r2), 3) as highest,
            round(median(mean_absolute_log_error), 3) as median_log_error
        from results.regression_scores
        where study = $1 and protocol = 'nested'
        group by feature_set, is_baseline
        order by is_baseline, median desc
    """,
    "Verdicts": """
        select
            origin,
            count(*) filter (verdict = 'feasible') as feasible,
            count(*) filter (verdict = 'infeasible') as infeasible,
            count(*) filter (verdict = 'unknown') as unknown
        from marts.feasibility
        where study = $1 and fold is not null
        group by all
        order by origin desc
    """,
    "Predicting feasibility: balanced accuracy on held-out real instances, nested protocol": """
        select
            model,
            round(max(balanced_accuracy) filter (feature_set = 'paper'), 3) as ten_features,
            round(max(balanced_accuracy) filter (feature_set = 'tightness'), 3) as with_tightness
        from results.feasibility_scores
        where study = $1 and protocol = 'nested' and tested_on = 'real'
        group by model, is_control
        order by is_control, model
    """,
}
_NOTES = """
    select instance || ' is infeasible: ' || reason as note
    from marts.feasibility
    where study = $1 and origin = 'real' and verdict = 'infeasible'
    union
    select instance || ': no feasible timetable was found'
    from marts.study_instances inner join marts.runs using (instance_id)
    where study = $1
    group by instance
    having not bool_or(is_feasible)
    union
    select note
    from (from results.regression_notes union all from results.feasibility_notes)
    where study = $1
        and kind not in ('constant_feature', 'null_feature', 'fits_left_out', 'no_test')
    order by note
"""
_FILES = """
    select path
    from marts.study_instances inner join marts.instances using (instance, instance_id)
    where study = $1
    order by instance
"""
_MAX_NOTES = 12


def show_headlines(workspace: Workspace, study: str) -> None:
    _, files = query(workspace, _FILES, [study])
    show(
        f'Study "{study}": {amount(len(files), "instance")}, stored in {_near(workspace.database)}'
    )
    for title, sql in _TABLES.items():
        columns, rows = query(workspace, sql, [study])
        if rows:
            show(f"\n{title}")
            show_table(columns, rows, indent="  ")
    _, notes = query(workspace, _NOTES, [study])
    if notes:
        show("\nNotes\n" + "\n".join(f"  {note}" for (note,) in notes[:_MAX_NOTES]))
    if len(notes) > _MAX_NOTES:
        show(f"  and {len(notes) - _MAX_NOTES:,} more, in marts.feasibility and results.*_notes")
    if any(Path(path).parent == workspace.root / SYNTHETIC for (path,) in files):
        show("\nThe synthetic instances are made up, and stand in for real ones here.")
    place = "" if _near(workspace.root) == "." else f" --workspace {_near(workspace.root)}"
    show("\nTry next")
    show(f'  cbctt sql "select instance, lectures, room_occupancy from marts.instances"{place}')
    show(f"  cbctt solve {_near(Path(files[0][0]))} --seconds 2 -o best.sol")
    show(f"  cbctt dbt test{place}")
    if study == "demo":
        show(f"  cbctt run landscape --instances YOUR_FOLDER{place}")


def _near(path: Path) -> str:
    """A path as it would be typed from the current folder."""
    here = Path.cwd()
    return shlex.quote(str(path.relative_to(here) if path.is_relative_to(here) else path))
