with trials as (
    select
        *,
        list_transform(runs, lambda run: ln(run.normalised_cost)) as logs,
        min(nullif(len(runs), 0)) over (partition by study, arm) as first_runs,
        exp(list_avg(logs)) as normalised_cost
    from {{ ref('stg_study_trials') }}
)

select
    study,
    arm,
    trial,
    state,
    len(runs) as runs,
    (sum(len(runs)) over so_far)::bigint as runs_so_far,
    exp(list_avg(logs[:first_runs])) as first_normalised_cost,
    normalised_cost,
    min(normalised_cost) filter (state = 'completed') over so_far as best_so_far,
    is_best
from trials
window so_far as (partition by study, arm order by trial)
order by study, arm, trial
