cbctt:
  # Only a read-only connection works beside other readers.
  target: "{{ 'write' if flags.WHICH in ('build', 'run') else 'read' }}"
  outputs:
    write: &write
      type: duckdb
      path: "{{ env_var('CBCTT_DATABASE', '../warehouse.duckdb') }}"
      # One model at a time: they share the memory limit, and DuckDB runs each in parallel.
      threads: 1
      config_options: &settings
        storage_compatibility_version: v1.0.0
        autoinstall_known_extensions: false
        memory_limit: >-
          {{ env_var('CBCTT_DUCKDB_MEMORY',
          (384 * [2, env_var('CBCTT_DUCKDB_THREADS', '2') | int] | max) ~ 'MB') }}
        threads: "{{ env_var('CBCTT_DUCKDB_THREADS', '2') }}"
    read:
      <<: *write
      config_options:
        <<: *settings
        access_mode: READ_ONLY
