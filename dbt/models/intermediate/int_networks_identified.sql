-- One row per study, instance name, sampler and budget, with the runs that exist for it.
-- An instance that is proved infeasible has no landscape.
with sampler_runs as (
    select
        listed.study,
        runs.run_id,
        runs.instance_id,
        runs.algorithm as sampler,
        runs.budget as run_budget,
        runs.budget_unit,
        runs.cost,
        runs.iterations,
        runs.cpu_seconds
    from {{ ref('stg_study_runs') }} as listed
    inner join {{ ref('stg_runs') }} as runs using (run_id)
    where listed.role = 'sampler'
),

network_runs as (
    select
        networks.*,
        runs.run_id,
        -- Under a budget in seconds, a run that is deleted and computed again keeps its id but
        -- not its trace. Its iterations and cost tell the two apart.
        concat_ws(':', runs.run_id, runs.iterations, runs.cost) as run_content,
        case
            when runs.run_budget = networks.budget then runs.cpu_seconds
            when networks.budget_unit = 'seconds' and runs.cpu_seconds > networks.budget
                then networks.budget
            when networks.budget_unit = 'iterations' and runs.iterations > networks.budget
                then runs.cpu_seconds * networks.budget / runs.iterations
            else runs.cpu_seconds
        end as cpu_seconds
    from (
        select study, instance, instance_id, sampler, budget, budget_unit
        from {{ ref('stg_study_instances') }}
        inner join {{ ref('stg_study_budgets') }} using (study)
        anti join (select * from {{ ref('feasibility') }} where verdict = 'infeasible')
            using (study, instance_id)
        group by all
    ) as networks
    left join sampler_runs as runs
        on networks.study = runs.study
        and networks.instance_id = runs.instance_id
        and networks.sampler = runs.sampler
        and networks.budget_unit = runs.budget_unit
        -- An imported trace states no budget, and serves any.
        and networks.budget <= coalesce(runs.run_budget, networks.budget)
),

networks as (
    select
        study,
        instance,
        instance_id,
        sampler,
        budget,
        budget_unit,
        coalesce(list(run_id order by run_id) filter (run_id is not null), []) as run_ids,
        string_agg(run_content, ',' order by run_id) as runs_content,
        if(count(run_id) = 0, 0, sum(cpu_seconds order by run_id)) as sampling_cpu_seconds
    from network_runs
    group by all
)

select
    -- Names are hashed first, so that no character in them can pass for the separator.
    left(sha256(concat_ws(
        '|', md5(study), md5(instance), instance_id, md5(sampler), budget, budget_unit, runs_content
    )), 16) as network_id,
    * exclude (runs_content)
from networks
