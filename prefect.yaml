# For a Prefect server with work pools. Edit the pool, the paths and the schedule, then run
# `prefect deploy --all`. The pool's worker needs cbctt installed, and the workspace's disk.
name: cbctt

pull:
  - prefect.deployments.steps.set_working_directory:
      directory: /srv/cbctt

deployments:
  - name: nightly
    entrypoint: cbctt.flows.study_flow.study_flow
    parameters:
      study: demo # or a study file
      workspace: .
    schedules:
      - cron: "0 2 * * *"
        timezone: UTC
    concurrency_limit:
      limit: 1
      collision_strategy: CANCEL_NEW
    work_pool:
      name: cbctt
      job_variables:
        env:
          DO_NOT_TRACK: "1"
