anchors:
  - &first_build
    macros: {is_incremental: false}
  - &group_rule
    model: int_nodes_grouped
    overrides: *first_build

unit_tests:
  - name: contraction_merges_steps_within_runs_and_budgets
    description: >-
      Both runs step from 9 to 7, and no step joins one run to the next. The short budget ends
      exactly on the second plateau.
    model: int_plateaus_contracted
    overrides: *first_build
    given:
      - input: ref('int_network_runs_listed')
        format: csv
        rows: |
          network_id,run_id,budget,budget_unit
          long,a,3,seconds
          long,b,3,seconds
          short,a,200,iterations
      - input: ref('stg_plateaus')
        format: csv
        rows: |
          run_id,position,cost,size,iterations,cpu_seconds
          a,3,7,4,300,3.0
          a,1,9,1,100,1.0
          a,2,7,2,200,2.0
          b,1,9,8,100,1.0
          b,2,7,16,200,2.0
          b,3,5,32,300,3.1
          unlisted,1,1,64,100,1.0
    expect:
      rows:
        - {network_id: long, previous_cost: null, cost: 9, plateaus: 2, size: 9}
        - {network_id: long, previous_cost: 9, cost: 7, plateaus: 2, size: 18}
        - {network_id: long, previous_cost: 7, cost: 7, plateaus: 1, size: 4}
        - {network_id: short, previous_cost: null, cost: 9, plateaus: 1, size: 1}
        - {network_id: short, previous_cost: 9, cost: 7, plateaus: 1, size: 2}

  - name: contraction_counts_a_step_to_the_same_cost_as_a_loop
    model: int_nodes_grouped
    overrides: *first_build
    given: &steps
      - input: ref('int_plateaus_contracted')
        rows:
          - {network_id: n, previous_cost: null, cost: 9, plateaus: 2, size: 9}
          - {network_id: n, previous_cost: 9, cost: 7, plateaus: 2, size: 18}
          - {network_id: n, previous_cost: 7, cost: 7, plateaus: 3, size: 4}
    expect:
      rows:
        - {cost: 9, plateaus: 2, size: 9, loops: 0}
        - {cost: 7, plateaus: 5, size: 22, loops: 3}

  - name: contraction_makes_no_edge_of_a_loop_or_a_start
    model: fitness_edges
    overrides: *first_build
    given: *steps
    expect:
      rows:
        - {network_id: n, from_cost: 9, to_cost: 7, weight: 2}

  # Below, the list holds the plateaus of the nodes with the costs 1, 2, 3 and so on.
  - name: group_a_takes_a_network_of_ten_nodes_whole
    description: No node remains, so an empty B is no fallback.
    <<: *group_rule
    given:
      - input: ref('int_plateaus_contracted')
        format: sql
        rows: |
          select 'n' as network_id, null::int as previous_cost, cost, plateaus, 1 as size
          from unnest([1, 50, 1, 1, 1, 1, 1, 1, 1, 1]) with ordinality as _ (plateaus, cost)
    expect:
      format: csv
      rows: |
        cost,fitness_group,is_group_b_fallback
        1,A,false
        2,A,false
        3,A,false
        4,A,false
        5,A,false
        6,A,false
        7,A,false
        8,A,false
        9,A,false
        10,A,false

  - name: group_a_ends_before_the_first_node_of_one_percent
    description: Of 200 plateaus, 2 are exactly 1%. B ends at the next rare node, though a common one follows.
    <<: *group_rule
    given:
      - input: ref('int_plateaus_contracted')
        format: sql
        rows: |
          select 'n' as network_id, null::int as previous_cost, cost, plateaus, 1 as size
          from unnest([1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 2, 176, 1, 10]) with ordinality as _ (plateaus, cost)
    expect:
      format: csv
      rows: |
        cost,fitness_group,is_group_b_fallback
        1,A,false
        2,A,false
        3,A,false
        4,A,false
        5,A,false
        6,A,false
        7,A,false
        8,A,false
        9,A,false
        10,A,false
        11,A,false
        12,B,false
        13,B,false
        14,C,false
        15,C,false

  - name: group_a_has_no_fewer_than_ten_nodes
    description: The second node is common already. No rare node follows A, so C is empty.
    <<: *group_rule
    given:
      - input: ref('int_plateaus_contracted')
        format: sql
        rows: |
          select 'n' as network_id, null::int as previous_cost, cost, plateaus, 1 as size
          from unnest([1, 100, 1, 1, 1, 1, 1, 1, 1, 1, 50, 50]) with ordinality as _ (plateaus, cost)
    expect:
      format: csv
      rows: |
        cost,fitness_group,is_group_b_fallback
        1,A,false
        2,A,false
        3,A,false
        4,A,false
        5,A,false
        6,A,false
        7,A,false
        8,A,false
        9,A,false
        10,A,false
        11,B,false
        12,B,false

  - name: group_b_falls_back_to_ninety_percent
    description: The eleventh node is rare. A and two more nodes hold exactly 180 of 200 plateaus.
    <<: *group_rule
    given:
      - input: ref('int_plateaus_contracted')
        format: sql
        rows: |
          select 'n' as network_id, null::int as previous_cost, cost, plateaus, 1 as size
          from unnest([1, 100, 1, 1, 1, 1, 1, 1, 1, 1, 1, 70, 20]) with ordinality as _ (plateaus, cost)
    expect:
      format: csv
      rows: |
        cost,fitness_group,is_group_b_fallback
        1,A,true
        2,A,true
        3,A,true
        4,A,true
        5,A,true
        6,A,true
        7,A,true
        8,A,true
        9,A,true
        10,A,true
        11,B,true
        12,B,true
        13,C,true

  - name: group_b_falls_back_to_at_least_one_node
    description: A alone holds over 90% of the plateaus.
    <<: *group_rule
    given:
      - input: ref('int_plateaus_contracted')
        format: sql
        rows: |
          select 'n' as network_id, null::int as previous_cost, cost, plateaus, 1 as size
          from unnest([500, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1]) with ordinality as _ (plateaus, cost)
    expect:
      format: csv
      rows: |
        cost,fitness_group,is_group_b_fallback
        1,A,true
        2,A,true
        3,A,true
        4,A,true
        5,A,true
        6,A,true
        7,A,true
        8,A,true
        9,A,true
        10,A,true
        11,B,true
        12,C,true

  - name: group_a_is_the_best_ten_if_no_node_has_one_percent
    description: Each of 110 nodes has one plateau, and 99 are 90% of them.
    <<: *group_rule
    given:
      - input: ref('int_plateaus_contracted')
        format: sql
        rows: |
          select 'n' as network_id, null::int as previous_cost, cost, 1 as plateaus, 1 as size
          from generate_series(1, 110) as _ (cost)
    expect:
      format: sql
      rows: |
        select
            'n' as network_id, cost, 1 as plateaus, 1 as size, 0 as loops,
            true as is_group_b_fallback,
            case when cost <= 10 then 'A' when cost <= 99 then 'B' else 'C' end as fitness_group
        from generate_series(1, 110) as _ (cost)
