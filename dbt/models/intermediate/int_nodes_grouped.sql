-- One row per cost level of a network: its plateaus, merged, and its group.
{{ group_nodes(ref('int_plateaus_contracted')) }}
