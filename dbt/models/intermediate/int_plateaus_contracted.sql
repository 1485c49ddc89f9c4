-- One row per network, cost and previous cost: the plateaus that were reached by such a step.
-- The first plateau of a run has no previous cost.
{{ contract_plateaus(ref('int_network_runs_listed'), ref('stg_plateaus')) }}
