models:
  - name: tuning_trials
    description: One row per study, arm and configuration that the tuner tried.
    data_tests:
      - has_key: {name: tuning_trials_key, arguments: {columns: [study, arm, trial]}}
    columns:
      - &study {name: study, description: '{{ doc("study") }}'}
      - &arm
        name: arm
        description: The instances tuned on, which are given, random, selected or structured.
      - &trial
        name: trial
        description: The configuration's number within its arm. 0 is the default.
      - name: state
        description: completed, dropped (early, as a poor one) or running.
      - name: runs
        description: The runs that it has made.
      - name: runs_so_far
        description: The runs of this trial and the arm's earlier ones.
      - name: first_normalised_cost
        description: Geometric mean over the first few runs, which all trials make.
      - name: normalised_cost
        description: Geometric mean over its runs. Only trials with as many runs can be compared.
      - name: best_so_far
        description: The lowest normalised_cost of a completed trial up to this one.
      - name: is_best
        description: Whether this is the arm's result, which takes the test.

  - name: tuning_settings
    description: One row per study, arm, trial and tuned parameter. The default has none.
    data_tests:
      - has_key: {name: tuning_settings_key, arguments: {columns: [study, arm, trial, parameter]}}
    columns:
      - *study
      - *arm
      - *trial
      - name: parameter
        description: Its part and name, or the name that an outside solver declares.
      - name: value
        description: Its value, as text.
      - name: number
        description: Its value, if that is a number.

  - name: tuning_runs
    description: One row per study, arm, trial and run on an instance that is tuned on.
    data_tests:
      - has_key: {name: tuning_runs_key, arguments: {columns: [study, arm, trial, position]}}
    columns:
      - *study
      - *arm
      - *trial
      - name: position
        description: From 1. An arm's trials all have the same instance and seed at a position.
      - &instance {name: instance, description: '{{ doc("instance") }}'}
      - &instance_id {name: instance_id, description: '{{ doc("instance_id") }}'}
      - &run_id {name: run_id, description: '{{ doc("run_id") }}'}
      - &seed {name: seed, description: '{{ doc("seed") }}'}
      - &cost {name: cost, description: '{{ doc("cost") }}'}
      - name: normalised_cost
        description: >-
          (cost + 10) / (the default's cost + 10), kept between 0.1 and 10. It is 10 if only the
          default found a timetable, and 0.1 if only this run did.

  - name: tuning_test_runs
    description: One row per study, arm, unseen instance and seed, with the run of the arm's best trial.
    data_tests:
      - has_key: {name: tuning_test_runs_key, arguments: {columns: [study, arm, instance_id, seed]}}
    columns:
      - *study
      - name: arm
        description: An arm of tuning_trials, or default.
      - *instance
      - *instance_id
      - *seed
      - *run_id
      - {name: solver, description: '{{ doc("solver") }}'}
      - {name: budget, description: '{{ doc("budget") }}'}
      - {name: budget_unit, description: '{{ doc("budget_unit") }}'}
      - {name: is_feasible, description: '{{ doc("is_feasible") }}'}
      - *cost
      - name: default_cost
        description: The default's cost on the same instance and seed.
      - {name: best_known_cost, description: '{{ doc("best_known_cost") }}'}
