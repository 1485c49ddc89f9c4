{{ measure_nodes(ref('int_nodes_grouped'), ref('fitness_edges')) }}
