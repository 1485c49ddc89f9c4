{{ link_nodes(ref('int_plateaus_contracted')) }}
