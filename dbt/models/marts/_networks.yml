anchors:
  # A column with an origin is a feature, and feature_catalogue lists it.
  - &paper {meta: {origin: paper}}
  - &inferred {meta: {origin: inferred}}
  - &group {meta: {origin: paper, scope: group}}

models:
  - name: networks
    description: One row per study, instance, sampler and budget, even if it has no plateau.
    data_tests:
      - has_key: {name: networks_key, arguments: {columns: [network_id]}}
    columns:
      - {name: network_id, description: '{{ doc("network_id") }}'}
      - {name: study, description: '{{ doc("study") }}'}
      - {name: instance, description: '{{ doc("instance") }}'}
      - {name: instance_id, description: '{{ doc("instance_id") }}'}
      - name: sampler
        description: The sampler's name.
      - {name: budget, description: '{{ doc("budget") }}'}
      - {name: budget_unit, description: '{{ doc("budget_unit") }}'}
      - name: runs
        description: Finished sampler runs in the network.
      - name: sampling_cpu_seconds
        description: CPU time within the budget, over all runs. A run with more iterations than the budget counts pro rata. NULL for an imported trace without times.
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
      - has_key: {name: plateaus_key, arguments: {columns: [network_id, run_id, position]}, config: {tags: [exhaustive]}}
    columns:
      - {name: network_id, description: '{{ doc("network_id") }}'}
      - {name: run_id, description: '{{ doc("run_id") }}'}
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
      - has_key: {name: plateau_edges_key, arguments: {columns: [network_id, run_id, from_position]}, config: {tags: [exhaustive]}}
    columns:
      - {name: network_id, description: '{{ doc("network_id") }}'}
      - {name: run_id, description: '{{ doc("run_id") }}'}
      - name: from_position
        description: Position of the earlier plateau.
      - name: to_position
        description: Position of the later plateau.
      - {name: from_cost, description: '{{ doc("from_cost") }}'}
      - {name: to_cost, description: '{{ doc("to_cost") }}'}

  - name: fitness_nodes
    description: One row per cost level of a network, with its 22 metrics.
    data_tests:
      - has_key: {name: fitness_nodes_key, arguments: {columns: [network_id, cost]}}
    columns:
      - {name: network_id, description: '{{ doc("network_id") }}'}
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
      - {name: network_id, description: '{{ doc("network_id") }}'}
      - {name: from_cost, description: '{{ doc("from_cost") }}'}
      - {name: to_cost, description: '{{ doc("to_cost") }}'}
      - name: weight
        description: Transitions along the edge, over all runs.

  - name: landscape_features
    description: One row per network and feature of scope node, group or network.
    data_tests:
      - has_key: {name: landscape_features_key, arguments: {columns: [network_id, feature]}}
    columns:
      - {name: network_id, description: '{{ doc("network_id") }}'}
      - {name: feature, description: '{{ doc("feature") }}'}
      - {name: value, description: '{{ doc("value") }}'}

  - name: network_features
    description: One row per network, with the columns of networks and one for each percentile feature.
    data_tests:
      - has_key: {name: network_features_key, arguments: {columns: [network_id]}}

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
