sources:
  - name: raw
    description: What a refresh loads. The migrations in warehouse/ define these tables.
    tables:
      - name: instances
      - name: instance_names
      - name: plateaus
      - name: runs
      - name: studies
      - name: verdicts
