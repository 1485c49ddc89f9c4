-- One row per network and run, with the budget to which the run is cut.
select
    network_id,
    unnest(run_ids) as run_id,
    budget,
    budget_unit
from {{ ref('int_networks_identified') }}
