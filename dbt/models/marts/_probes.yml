models:
  - name: probe_runs
    description: One row per study, instance_id and finished run of the probe, from which predictions are made.
    data_tests:
      - has_key: {name: probe_runs_key, arguments: {columns: [study, instance_id, run_index]}}
    columns:
      - {name: study, description: '{{ doc("study") }}'}
      - {name: instance_id, description: '{{ doc("instance_id") }}'}
      - name: run_index
        description: The run's place in the probe, from 0.
      - {name: run_id, description: '{{ doc("run_id") }}'}
      - name: probe_run
        description: The run's name, such as anneal_2 for the probe's second run of anneal.
      - &kind
        name: kind
        description: solver or sampler.
      - name: algorithm
        description: The name of the solver or sampler.
      - name: algorithm_version
        description: The version of that algorithm.
      - name: seed
        description: The run's seed, which is fixed for each version of the probe.
      - name: iterations
        description: The run's budget, which follows the instance's size.
      - name: cost
        description: Cost of the best timetable of the run; NULL if it found none.
      - {name: cpu_seconds, description: '{{ doc("cpu_seconds") }}'}

  - name: probe_features
    description: One row per study, instance_id and feature of the probe.
    data_tests:
      - has_key: {name: probe_features_key, arguments: {columns: [study, instance_id, feature]}}
    columns:
      - {name: study, description: '{{ doc("study") }}'}
      - {name: instance_id, description: '{{ doc("instance_id") }}'}
      - name: feature
        description: The name of the probe's run, followed by the measure.
      - *kind
      - name: measure
        description: >-
          Of a solver run: its cost, a part of that, or early_cost, its best cost within a quarter of
          the budget. Of a sampler run: its cost, or a feature of its network as in feature_catalogue.
      - {name: value, description: '{{ doc("value") }}'}
