seeds:
  - name: public_instances
    description: >-
      One row per public instance: where `cbctt fetch` finds it, and its best published cost.
      docs/comparing.md names the sources.
    config:
      column_types: {instance_id: varchar, file_sha256: varchar, best_known_cost: integer, lower_bound: integer}
  - name: published_costs
    description: One row per public instance and published solver.
    config:
      column_types: {mean_cost: double, best_cost: integer, runs: integer}
