models:
  - name: best_known
    description: One row per instance_id whose content is that of a public instance.
    data_tests:
      - has_key: {name: best_known_key, arguments: {columns: [instance_id]}}
    columns:
      - {name: instance_id, description: '{{ doc("instance_id") }}'}
      - {name: public_name, description: '{{ doc("public_name") }}'}
      - name: family
        description: The public family, such as itc2007.
      - {name: best_known_cost, description: '{{ doc("best_known_cost") }}'}
      - name: lower_bound
        description: A published lower bound on the cost.
      - {name: source, description: '{{ doc("source") }}'}

  - name: published_results
    description: One row per instance_id, public name and published solver.
    data_tests:
      - has_key: {name: published_results_key, arguments: {columns: [instance_id, public_name, solver]}}
    columns:
      - {name: instance_id, description: '{{ doc("instance_id") }}'}
      - {name: public_name, description: '{{ doc("public_name") }}'}
      - {name: solver, description: '{{ doc("solver") }}'}
      - name: mean_cost
        description: The published mean cost.
      - name: best_cost
        description: The published lowest cost.
      - name: runs
        description: The number of runs, where it is known.
      - name: time_limit
        description: The budget of a run. ITC is the competition's, about 300 s.
      - {name: source, description: '{{ doc("source") }}'}
