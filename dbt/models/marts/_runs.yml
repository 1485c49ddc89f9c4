models:
  - name: studies
    description: One row per study, with its progress as of the last refresh.
    data_tests:
      - has_key: {name: studies_key, arguments: {columns: [study]}}
    columns:
      - {name: study, description: '{{ doc("study") }}'}
      - name: seed
        description: The study's seed.
      - name: planned_runs
        description: Runs that it needs; twins count once.
      - name: finished_runs
        description: Those of them that are stored.
      - name: planned_checks
        description: Feasibility checks that it needs.
      - name: finished_checks
        description: Those of them that are stored.
      - name: started_at
        description: When it last started with something to do, in UTC.
      - name: finished_at
        description: When its results were fitted, in UTC; NULL while it is running or was cut short.
      - name: definition
        description: Its settings with all defaults, as JSON.

  - name: runs
    description: One row per stored run, in a study or not.
    data_tests:
      - has_key: {name: runs_key, arguments: {columns: [run_id]}}
    columns:
      - {name: run_id, description: '{{ doc("run_id") }}'}
      - name: series_id
        description: Hash of the run key without the budget. A sampler run serves the shorter budgets of its series.
      - {name: instance_id, description: '{{ doc("instance_id") }}'}
      - name: kind
        description: solver or sampler.
      - name: algorithm
        description: The solver's or sampler's name.
      - name: algorithm_version
        description: Changes whenever the algorithm's behaviour does.
      - name: parameters
        description: The algorithm's parameters, as JSON.
      - {name: seed, description: '{{ doc("seed") }}'}
      - {name: budget, description: '{{ doc("budget") }}'}
      - {name: budget_unit, description: '{{ doc("budget_unit") }}'}
      - name: cpu_model
        description: The processor that ran it.
      - name: product_version
        description: The version of cbctt that ran it.
      - name: finished_at
        description: When it finished, in UTC.
      - {name: is_feasible, description: '{{ doc("is_feasible") }}'}
      - {name: outcome, description: '{{ doc("outcome") }}'}
      - name: message
        description: Why there is no feasible timetable, with the end of an outside solver's output.
      - {name: first_cost, description: '{{ doc("first_cost") }}'}
      - {name: cost, description: '{{ doc("cost") }}'}
      - {name: room_capacity_cost, description: '{{ doc("room_capacity_cost") }}'}
      - {name: min_working_days_cost, description: '{{ doc("min_working_days_cost") }}'}
      - {name: compactness_cost, description: '{{ doc("compactness_cost") }}'}
      - {name: room_stability_cost, description: '{{ doc("room_stability_cost") }}'}
      - {name: iterations, description: '{{ doc("iterations") }}'}
      - {name: cpu_seconds, description: '{{ doc("cpu_seconds") }}'}
      - {name: wall_seconds, description: '{{ doc("wall_seconds") }}'}

  - name: solver_runs
    description: One row per study, instance name and finished solver run. Twins repeat the runs that they share.
    data_tests:
      - has_key: {name: solver_runs_key, arguments: {columns: [study, instance, run_id]}}
    columns:
      - {name: study, description: '{{ doc("study") }}'}
      - {name: run_id, description: '{{ doc("run_id") }}'}
      - {name: instance, description: '{{ doc("instance") }}'}
      - {name: instance_id, description: '{{ doc("instance_id") }}'}
      - {name: solver, description: '{{ doc("solver") }}'}
      - name: run_index
        description: The run's number among those of its study, instance and solver.
      - {name: seed, description: '{{ doc("seed") }}'}
      - {name: budget, description: '{{ doc("budget") }}'}
      - {name: budget_unit, description: '{{ doc("budget_unit") }}'}
      - {name: is_feasible, description: '{{ doc("is_feasible") }}'}
      - {name: outcome, description: '{{ doc("outcome") }}'}
      - {name: first_cost, description: '{{ doc("first_cost") }}'}
      - {name: cost, description: '{{ doc("cost") }}'}
      - {name: room_capacity_cost, description: '{{ doc("room_capacity_cost") }}'}
      - {name: min_working_days_cost, description: '{{ doc("min_working_days_cost") }}'}
      - {name: compactness_cost, description: '{{ doc("compactness_cost") }}'}
      - {name: room_stability_cost, description: '{{ doc("room_stability_cost") }}'}
      - {name: iterations, description: '{{ doc("iterations") }}'}
      - {name: cpu_seconds, description: '{{ doc("cpu_seconds") }}'}
      - {name: wall_seconds, description: '{{ doc("wall_seconds") }}'}

  - name: baseline_runs
    description: One row per study, instance name and finished solver run that had the budget of one sampler run.
    data_tests:
      - has_key: {name: baseline_runs_key, arguments: {columns: [study, instance, run_id]}}
    columns:
      - {name: study, description: '{{ doc("study") }}'}
      - {name: instance, description: '{{ doc("instance") }}'}
      - {name: instance_id, description: '{{ doc("instance_id") }}'}
      - {name: solver, description: '{{ doc("solver") }}'}
      - {name: budget, description: '{{ doc("budget") }}'}
      - {name: budget_unit, description: '{{ doc("budget_unit") }}'}
      - {name: run_id, description: '{{ doc("run_id") }}'}
      - {name: is_feasible, description: '{{ doc("is_feasible") }}'}
      - {name: cost, description: '{{ doc("cost") }}'}
      - {name: cpu_seconds, description: '{{ doc("cpu_seconds") }}'}

  - name: solver_performance
    description: One row per study, instance and solver with a finished run.
    data_tests:
      - has_key: {name: solver_performance_key, arguments: {columns: [study, instance, instance_id, solver]}}
    columns:
      - {name: study, description: '{{ doc("study") }}'}
      - {name: instance, description: '{{ doc("instance") }}'}
      - {name: instance_id, description: '{{ doc("instance_id") }}'}
      - {name: solver, description: '{{ doc("solver") }}'}
      - name: runs
        description: Finished runs.
      - name: feasible_runs
        description: Runs that found a feasible timetable.
      - name: feasibility_rate
        description: Share of the runs that found one.
      - name: mean_cost
        description: Mean cost of the feasible runs, which is what the regressions predict.
      - name: sd
        description: Sample standard deviation of the cost of the feasible runs; NULL with fewer than two.
      - name: best
        description: Lowest cost of any run.
      - name: worst
        description: Highest cost of any feasible run.
      - name: mean_cpu_seconds
        description: Mean CPU time of all runs, feasible or not.
      - name: rank
        description: Place among the study's solvers on this instance, by feasibility rate and then mean cost. Ties share the better place.
      - {name: best_known_cost, description: '{{ doc("best_known_cost") }}'}
      - name: gap
        description: mean_cost − best_known_cost.
      - name: relative_gap
        description: gap / best_known_cost; NULL if that is 0.

  - name: timetables
    description: One row per lecture in the best timetable of a solver run.
    data_tests:
      - has_key: {name: timetables_key, arguments: {columns: [run_id, course, day, slot]}, config: {tags: [exhaustive]}}
    columns:
      - {name: run_id, description: '{{ doc("run_id") }}'}
      - {name: course, description: '{{ doc("course") }}'}
      - {name: room, description: '{{ doc("room") }}'}
      - {name: day, description: '{{ doc("day") }}'}
      - {name: slot, description: '{{ doc("slot") }}'}

  - name: cost_over_time
    description: One row per recorded point of a solver run's progress.
    data_tests:
      - has_key: {name: cost_over_time_key, arguments: {columns: [run_id, position]}, config: {tags: [exhaustive]}}
    columns:
      - {name: run_id, description: '{{ doc("run_id") }}'}
      - name: position
        description: The point's place in its run, from 1.
      - name: iterations
        description: Iterations of the run up to this point.
      - name: cpu_seconds
        description: CPU time of the run up to this point.
      - name: cost
        description: The best cost up to this point.
