anchors:
  # Columns that several marts share.
  - &study
    name: study
    description: The study's name.
  - &instance
    name: instance
    description: The instance's name, which is the stem of its file.
  - &instance_id
    name: instance_id
    description: Hash of what counts in the problem. Twins share it, and a changed file gets a new one.
  - &run_id
    name: run_id
    description: Hash of the run's instance, algorithm, version, parameters, seed and budget.
  - &network_id
    name: network_id
    description: Hash of the network's study, instance, sampler, budget and runs. It changes when they do.
  - &check_id
    name: check_id
    description: Hash of the check's instance, version, time limit and seed.
  - &origin
    name: origin
    description: real if it was read from a file; artificial if a study generated it.
  - &course
    name: course
    description: The course's name.
  - &room
    name: room
    description: The room's name.
  - &day
    name: day
    description: The day, from 0.
  - &slot
    name: slot
    description: The period within the day, from 0.
  - &solver
    name: solver
    description: The solver's name.
  - &seed
    name: seed
    description: The seed of the run's random numbers.
  - &budget
    name: budget
    description: The budget of one run, in budget_unit.
  - &budget_unit
    name: budget_unit
    description: seconds (CPU time of the search) or iterations.
  - &is_feasible
    name: is_feasible
    description: Whether the run found a timetable that breaks no hard constraint. If not, its costs are NULL.
  - &first_cost
    name: first_cost
    description: Cost of the timetable that the constructor built.
  - &cost
    name: cost
    description: Cost of the best timetable of the run, which is the sum of the four weighted parts.
  - &room_capacity_cost
    name: room_capacity_cost
    description: Students beyond the seats of their room, over all lectures (weight 1).
  - &min_working_days_cost
    name: min_working_days_cost
    description: 5 for each day that a course is short of its minimum.
  - &compactness_cost
    name: compactness_cost
    description: 2 for each lecture with no lecture of its curriculum next to it, per curriculum.
  - &room_stability_cost
    name: room_stability_cost
    description: Rooms beyond the first, over all courses (weight 1).
  - &iterations
    name: iterations
    description: Moves that the run drew and scanned.
  - &cpu_seconds
    name: cpu_seconds
    description: CPU time of the search, without compiling or loading.
  - &feature
    name: feature
    description: The feature's name, as in feature_catalogue.
  - &value
    name: value
    description: The feature's value; NULL where it is undefined.
  - &from_cost
    name: from_cost
    description: Cost at the start of the edge.
  - &to_cost
    name: to_cost
    description: Cost at the end of the edge.

  # A column with an origin is a feature, and feature_catalogue lists it.
  - &paper {meta: {origin: paper}}
  - &inferred {meta: {origin: inferred}}
  - &extension {meta: {origin: extension}}
  - &group {meta: {origin: paper, scope: group}}

  # A refresh skips these key tests, which sort a whole view; `dbt test` runs them.
  - &exhaustive {tags: [exhaustive]}

models:
  - name: instances
    description: One row per name and instance_id that a study has ever read or now generates, with its features.
    data_tests:
      - has_key: {name: instances_key, arguments: {columns: [instance, instance_id]}}
    columns:
      - *instance_id
      - *instance
      - name: is_current
        description: Whether this is what the name meant in the latest study to use it.
      - *origin
      - name: path
        description: The file from which it was last read; NULL if it is artificial.
      - name: lectures
        description: Lectures to place.
        config: *paper
      - name: courses
        description: Number of courses.
        config: *paper
      - name: teachers
        description: Number of teachers.
        config: *paper
      - name: curricula
        description: Number of curricula.
        config: *paper
      - name: rooms
        description: Number of rooms.
        config: *paper
      - name: days
        description: Teaching days.
        config: *paper
      - name: periods_per_day
        description: Periods in a day.
        config: *paper
      - name: unavailabilities
        description: Pairs of a course and a period that it is barred from.
        config: *paper
      - name: min_lectures_per_course
        description: Fewest lectures of a course.
        config: *paper
      - name: max_lectures_per_course
        description: Most lectures of a course.
        config: *paper
      - name: min_courses_per_teacher
        description: Fewest courses of a teacher.
        config: *inferred
      - name: max_courses_per_teacher
        description: Most courses of a teacher.
        config: *inferred
      - name: min_courses_per_curriculum
        description: Fewest courses in a curriculum.
        config: *inferred
      - name: max_courses_per_curriculum
        description: Most courses in a curriculum.
        config: *inferred
      - name: min_room_size
        description: Seats in the smallest room.
        config: *inferred
      - name: max_room_size
        description: Seats in the largest room.
        config: *inferred
      - name: max_course_load
        description: Highest ratio, for any course, of its lectures to the periods open to them.
        config: *extension
      - name: max_teacher_load
        description: Highest ratio, for any teacher, of their lectures to the periods open to them.
        config: *extension
      - name: max_curriculum_load
        description: Highest ratio, for any curriculum, of its lectures to the periods open to them.
        config: *extension
      - name: timeslots
        description: Days × periods per day.
        config: *paper
      - name: space
        description: Rooms × timeslots.
        config: *paper
      - name: mean_lectures_per_course
        description: Lectures / courses.
        config: *paper
      - name: teachers_needed
        description: Lectures / timeslots.
        config: *paper
      - name: courses_per_curriculum
        description: Courses / curricula; NULL without curricula.
        config: *paper
      - name: room_occupancy
        description: Lectures / space.
        config: *extension
      - name: conflict_density
        description: Share of the pairs of courses that have a teacher or curriculum in common; NULL with one course.
        config: *extension
      - name: available_share
        description: Share of the pairs of a course and a period that are not barred.
        config: *extension
      - name: max_load
        description: The highest of the three loads and room_occupancy. Above 1, there is no timetable.
        config: *extension
      - name: colouring_load
        description: Estimate of the share of the periods that the lectures would need if their conflicts were random.
        config: *extension

  - name: instance_features
    description: One row per instance_id in instances and feature.
    data_tests:
      - has_key: {name: instance_features_key, arguments: {columns: [instance_id, feature]}}
    columns:
      - *instance_id
      - *feature
      - *value

  - name: study_instances
    description: One row per instance that a study now reads from a file.
    data_tests:
      - has_key: {name: study_instances_key, arguments: {columns: [study, instance, instance_id]}}
    columns:
      - *study
      - *instance
      - *instance_id

  - name: feasibility
    description: One row per study and instance that it checked, with the verdict.
    data_tests:
      - has_key: {name: feasibility_key, arguments: {columns: [study, origin, instance]}}
    columns:
      - *study
      - *instance
      - *instance_id
      - *origin
      - name: fold
        description: The outer fold that tests a real instance or made an artificial one; -1 or NULL if none.
      - name: verdict
        description: feasible (with a validated timetable), infeasible (with a proof) or unknown.
      - name: reason
        description: Why, in the instance's own names.
      - name: method
        description: What settled it; none if it is unknown.
      - name: is_settled_by_counting
        description: Whether a counting, matching or clique argument proved it infeasible.
      - name: is_constructed
        description: The paper's label, which is whether the constructor found a timetable within its steps.
      - name: cpu_seconds
        description: CPU time of the check.
      - *check_id

  - name: witnesses
    description: One row per lecture in the timetable that shows a real instance to be feasible.
    data_tests:
      - has_key: {name: witnesses_key, arguments: {columns: [check_id, course, day, slot]}, config: *exhaustive}
    columns:
      - *check_id
      - *instance_id
      - *course
      - *room
      - *day
      - *slot

  - name: runs
    description: One row per stored run, in a study or not.
    data_tests:
      - has_key: {name: runs_key, arguments: {columns: [run_id]}}
    columns:
      - *run_id
      - name: series_id
        description: Hash of the run key without the budget. A sampler run serves the shorter budgets of its series.
      - *instance_id
      - name: kind
        description: solver or sampler.
      - name: algorithm
        description: The solver's or sampler's name.
      - name: algorithm_version
        description: Changes whenever the algorithm's behaviour does.
      - name: parameters
        description: The algorithm's parameters, as JSON.
      - *seed
      - *budget
      - *budget_unit
      - name: cpu_model
        description: The processor that ran it.
      - name: product_version
        description: The version of cbctt that ran it.
      - name: finished_at
        description: When it finished, in UTC.
      - *is_feasible
      - *first_cost
      - *cost
      - *room_capacity_cost
      - *min_working_days_cost
      - *compactness_cost
      - *room_stability_cost
      - *iterations
      - *cpu_seconds

  - name: solver_runs
    description: One row per study, instance name and finished solver run. Twins repeat the runs that they share.
    data_tests:
      - has_key: {name: solver_runs_key, arguments: {columns: [study, instance, run_id]}}
    columns:
      - *study
      - *run_id
      - *instance
      - *instance_id
      - *solver
      - name: run_index
        description: The run's number among those of its study, instance and solver.
      - *seed
      - *budget
      - *budget_unit
      - *is_feasible
      - *first_cost
      - *cost
      - *room_capacity_cost
      - *min_working_days_cost
      - *compactness_cost
      - *room_stability_cost
      - *iterations
      - *cpu_seconds

  - name: baseline_runs
    description: One row per study, instance name and finished solver run that had the budget of one sampler run.
    data_tests:
      - has_key: {name: baseline_runs_key, arguments: {columns: [study, instance, run_id]}}
    columns:
      - *study
      - *instance
      - *instance_id
      - *solver
      - *budget
      - *budget_unit
      - *run_id
      - *is_feasible
      - *cost
      - *cpu_seconds

  - name: solver_performance
    description: One row per study, instance and solver with a finished run.
    data_tests:
      - has_key: {name: solver_performance_key, arguments: {columns: [study, instance, instance_id, solver]}}
    columns:
      - *study
      - *instance
      - *instance_id
      - *solver
      - name: runs
        description: Finished runs.
      - name: feasible_runs
        description: Runs that found a feasible timetable.
      - name: mean_cost
        description: Mean cost of the feasible runs, which is what the regressions predict.
      - name: sd
        description: Sample standard deviation of the cost of the feasible runs; NULL with fewer than two.
      - name: best
        description: Lowest cost of any run.
      - name: mean_cpu_seconds
        description: Mean CPU time of all runs, feasible or not.

  - name: timetables
    description: One row per lecture in the best timetable of a solver run.
    data_tests:
      - has_key: {name: timetables_key, arguments: {columns: [run_id, course, day, slot]}, config: *exhaustive}
    columns:
      - *run_id
      - *course
      - *room
      - *day
      - *slot

  - name: cost_over_time
    description: One row per recorded point of a solver run's progress.
    data_tests:
      - has_key: {name: cost_over_time_key, arguments: {columns: [run_id, position]}, config: *exhaustive}
    columns:
      - *run_id
      - name: position
        description: The point's place in its run, from 1.
      - name: iterations
        description: Iterations of the run up to this point.
      - name: cpu_seconds
        description: CPU time of the run up to this point.
      - name: cost
        description: The best cost up to this point.

  - name: networks
    description: One row per study, instance, sampler and budget, even if it has no plateau.
    data_tests:
      - has_key: {name: networks_key, arguments: {columns: [network_id]}}
    columns:
      - *network_id
      - *study
      - *instance
      - *instance_id
      - name: sampler
        description: The sampler's name.
      - *budget
      - *budget_unit
      - name: runs
        description: Finished sampler runs in the network.
      - name: sampling_cpu_seconds
        description: CPU time within the budget, over all runs. A run with more iterations than the budget counts pro rata.
      - name: is_group_b_fallback
        description: Whether the 1% rule left group B empty, so that it was filled up to 90% of the plateaus.
      - name: edges
        description: Directed edges between different costs.
        config: *paper
      - name: mean_cost
        description: Mean cost of all plateaus.
        config: *paper
      - name: plateaus
        description: Timeout plateaus within the budget.
        config: *paper
      - name: nodes
        description: Distinct costs.
        config: *paper
      - name: sinks
        description: Nodes with no edge to a better node.
        config: *paper
      - name: group_a_mean_cost
        description: Mean cost of the plateaus in group A; NULL if it is empty.
        config: *group
      - name: group_a_plateaus
        description: Plateaus in group A.
        config: *group
      - name: group_a_nodes
        description: Nodes in group A.
        config: *group
      - name: group_a_sinks
        description: Nodes in group A with no edge to a better node of any group.
        config: *group
      - name: group_b_mean_cost
        description: Mean cost of the plateaus in group B; NULL if it is empty.
        config: *group
      - name: group_b_plateaus
        description: Plateaus in group B.
        config: *group
      - name: group_b_nodes
        description: Nodes in group B.
        config: *group
      - name: group_b_sinks
        description: Nodes in group B with no edge to a better node of any group.
        config: *group
      - name: components
        description: Weakly connected components.
        config: *paper
      - name: transitivity
        description: Share of the paths of two edges that a third closes, ignoring direction.
        config: *paper
      - name: degree_assortativity
        description: Correlation, over the edges, of the start's out-degree with the end's in-degree.
        config: *inferred
      - name: cost_assortativity
        description: Correlation, over the edges, of the start's cost with the end's cost.
        config: *inferred

  - name: plateaus
    description: One row per network and plateau within its budget. These are the nodes of the timeout plateau network.
    data_tests:
      - has_key: {name: plateaus_key, arguments: {columns: [network_id, run_id, position]}, config: *exhaustive}
    columns:
      - *network_id
      - *run_id
      - name: position
        description: The plateau's place in its run, from 1.
      - name: cost
        description: Cost of the timetables on the plateau.
      - name: size
        description: Timetables accepted on the plateau; 1 for a strict sampler.
      - name: iterations
        description: Iterations of the run when the climb timed out on the plateau.
      - name: cpu_seconds
        description: CPU time of the run when the climb timed out on the plateau.
      - name: timetable_hash
        description: Hash of the timetable at which the climb ended.

  - name: plateau_edges
    description: One row per network and pair of consecutive plateaus in a run. These are the edges of the timeout plateau network.
    data_tests:
      - has_key: {name: plateau_edges_key, arguments: {columns: [network_id, run_id, from_position]}, config: *exhaustive}
    columns:
      - *network_id
      - *run_id
      - name: from_position
        description: Position of the earlier plateau.
      - name: to_position
        description: Position of the later plateau.
      - *from_cost
      - *to_cost

  - name: fitness_nodes
    description: One row per cost level of a network, with its 22 metrics.
    data_tests:
      - has_key: {name: fitness_nodes_key, arguments: {columns: [network_id, cost]}}
    columns:
      - *network_id
      - name: cost
        description: The cost that the node's plateaus share.
        config: *paper
      - name: plateaus
        description: Plateaus merged into the node.
        config: *paper
      - name: size
        description: Timetables accepted on the node's plateaus.
        config: *paper
      - name: loops
        description: Transitions from the node to itself.
        config: *paper
      - name: is_sink
        description: Whether no edge leads from the node to a better one.
      - name: fitness_group
        description: A (the best, rarely reached costs), B (the common ones) or C (the rest).
      - name: degree_all_any
        description: Edges between the node and other nodes.
        config: *inferred
      - name: degree_all_better
        description: Edges between the node and nodes of lower cost.
        config: *inferred
      - name: degree_all_worse
        description: Edges between the node and nodes of higher cost.
        config: *inferred
      - name: degree_in_any
        description: Edges into the node from other nodes.
        config: *inferred
      - name: degree_in_better
        description: Edges into the node from nodes of lower cost.
        config: *inferred
      - name: degree_in_worse
        description: Edges into the node from nodes of higher cost.
        config: *inferred
      - name: degree_out_any
        description: Edges from the node to other nodes.
        config: *inferred
      - name: degree_out_better
        description: Edges from the node to nodes of lower cost.
        config: *inferred
      - name: degree_out_worse
        description: Edges from the node to nodes of higher cost.
        config: *inferred
      - name: weight_all_any
        description: Transitions between the node and other nodes.
        config: *inferred
      - name: weight_all_better
        description: Transitions between the node and nodes of lower cost.
        config: *inferred
      - name: weight_all_worse
        description: Transitions between the node and nodes of higher cost.
        config: *inferred
      - name: weight_in_any
        description: Transitions into the node from other nodes.
        config: *inferred
      - name: weight_in_better
        description: Transitions into the node from nodes of lower cost.
        config: *inferred
      - name: weight_in_worse
        description: Transitions into the node from nodes of higher cost.
        config: *inferred
      - name: weight_out_any
        description: Transitions from the node to other nodes.
        config: *inferred
      - name: weight_out_better
        description: Transitions from the node to nodes of lower cost.
        config: *inferred
      - name: weight_out_worse
        description: Transitions from the node to nodes of higher cost.
        config: *inferred

  - name: fitness_edges
    description: One row per network and ordered pair of different costs that follow each other in a run.
    data_tests:
      - has_key: {name: fitness_edges_key, arguments: {columns: [network_id, from_cost, to_cost]}}
    columns:
      - *network_id
      - *from_cost
      - *to_cost
      - name: weight
        description: Transitions along the edge, over all runs.

  - name: landscape_features
    description: One row per network and feature of scope node, group or network.
    data_tests:
      - has_key: {name: landscape_features_key, arguments: {columns: [network_id, feature]}}
    columns:
      - *network_id
      - *feature
      - *value

  - name: feature_catalogue
    description: One row per feature in instance_features or landscape_features.
    data_tests:
      - has_key: {name: feature_catalogue_key, arguments: {columns: [feature]}}
    columns:
      - name: feature
        description: The feature's name.
      - name: scope
        description: What it describes, one of instance, node, group and network.
      - name: origin
        description: paper (a paper names it), inferred (a reading of what a paper leaves open) or extension (added here).
      - name: meaning
        description: What it measures.
