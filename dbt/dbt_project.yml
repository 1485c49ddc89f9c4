name: cbctt
profile: cbctt
require-dbt-version: ">=1.11.0"

flags:
  send_anonymous_usage_stats: false

models:
  cbctt:
    staging:
      +schema: staging
      +materialized: view
    intermediate:
      +schema: intermediate
      +materialized: table
      # A network's id changes with its content. So these models add the ids that they lack
      # (`is_new_network`), drop those that are gone, and never update a row.
      int_plateaus_contracted: &by_network
        +materialized: incremental
        +incremental_strategy: append
        +post-hook: >-
          delete from {{ this }}
          where network_id not in (select network_id from {{ ref('int_networks_identified') }})
      int_nodes_grouped: *by_network
      int_graphs_measured: *by_network
    marts:
      +schema: marts
      +materialized: table
      +persist_docs: {relation: true, columns: true}
      fitness_edges: *by_network
      fitness_nodes: *by_network
      landscape_features: *by_network
      plateaus: &view
        +materialized: view
      plateau_edges: *view
      timetables: *view
      witnesses: *view
      cost_over_time: *view
      # A study finishes after dbt has run.
      studies: *view

seeds:
  cbctt:
    +schema: reference
