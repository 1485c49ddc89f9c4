"""A finished study's main results, as text."""

from cbctt.flows.console import say
from cbctt.report.text_table import table_lines
from cbctt.solver.wording import amount
from cbctt.warehouse.connection import read_when_free
from cbctt.warehouse.workspace import Workspace

_TABLES = {
    "Solvers: mean cost over the instances": """
        select
            solver,
            round(avg(mean_cost), 1) as mean_cost,
            count(mean_cost) as instances_solved,
            count(*) as instances,
            round(coalesce(any_value(mean_rank), avg(rank)), 2) as mean_rank
        from marts.solver_performance
        left join (select study, solver, mean_rank from results.comparison_ranks)
            using (study, solver)
        where study = $1
        group by all
        order by mean_rank, mean_cost, solver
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
    "Tuning: each arm's best trial, and its test against the default on unseen instances": """
        select
            arm,
            count(*) - 1 as trials,
            round(min(best_so_far), 3) as normalised_cost,
            round(any_value(mean_cost), 1) as test_cost,
            round(any_value(default_mean_cost), 1) as default_cost,
            any_value(printf('%.1f to %.1f', gain_low, gain_high)) as gain_interval,
            round(any_value(gap_closed), 2) as gap_closed
        from marts.tuning_trials left join results.tuning_gains using (study, arm)
        where study = $1
        group by arm
        order by arm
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
    select printf('%s: %s in %d of its runs; see marts.runs.message', solver, outcome, count(*))
    from marts.solver_runs
    where study = $1 and outcome not in ('feasible', 'no_timetable')
    group by solver, outcome
    union
    select note
    from (from results.regression_notes union all from results.feasibility_notes)
    where study = $1
        and kind not in ('constant_feature', 'null_feature', 'fits_left_out', 'no_test')
    order by note
"""
_MAX_NOTES = 12


def headlines(workspace: Workspace, study: str) -> str:
    with read_when_free(workspace, say) as connection:
        listed = connection.execute("from marts.study_instances where study = ?", [study])
        lines = [f'Study "{study}": {amount(len(listed.fetchall()), "instance")}']
        for title, sql in _TABLES.items():
            if rows := connection.execute(sql, [study]).fetchall():
                columns = [column[0] for column in connection.description]
                lines += ["", title, *(f"  {line}" for line in table_lines(columns, rows))]
        notes = connection.execute(_NOTES, [study]).fetchall()
    if notes:
        lines += ["", "Notes", *(f"  {note}" for (note,) in notes[:_MAX_NOTES])]
    if (more := len(notes) - _MAX_NOTES) > 0:
        lines.append(f"  and {more:,} more, in marts.feasibility and results.*_notes")
    return "\n".join(lines)
