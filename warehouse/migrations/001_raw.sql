-- No table has a primary key: DuckDB 1.0 cannot open a file with a later version's index.
create schema if not exists raw;
create schema if not exists results;

create table raw.format (version integer not null);
comment on table raw.format is 'One row per migration applied. The highest is the format version.';

create table raw.refreshes (
    built_at timestamp not null,
    definitions_hash varchar not null
);
comment on table raw.refreshes is 'One row per published refresh, with a hash of the dbt project that built it.';

create table raw.instances (
    instance_id varchar not null,
    lectures integer not null,
    courses integer not null,
    teachers integer not null,
    curricula integer not null,
    rooms integer not null,
    days integer not null,
    periods_per_day integer not null,
    unavailabilities integer not null,
    min_lectures_per_course integer not null,
    max_lectures_per_course integer not null,
    min_courses_per_teacher integer not null,
    max_courses_per_teacher integer not null,
    min_courses_per_curriculum integer not null,
    max_courses_per_curriculum integer not null,
    min_room_size integer not null,
    max_room_size integer not null,
    conflicting_pairs integer not null,
    max_course_load double not null,
    max_teacher_load double not null,
    max_curriculum_load double not null
);
comment on table raw.instances is 'One row per instance_id, whether or not a study names it.';

create table raw.runs (
    run_id varchar not null,
    series_id varchar not null,
    instance_id varchar not null,
    kind varchar not null check (kind in ('solver', 'sampler')),
    algorithm varchar not null,
    algorithm_version varchar not null,
    parameters varchar not null,
    seed bigint,
    budget double,
    budget_unit varchar not null check (budget_unit in ('seconds', 'iterations')),
    cpu_model varchar,
    product_version varchar not null,
    finished_at timestamp not null,
    is_feasible boolean not null,
    outcome varchar not null,
    message varchar,
    first_cost integer,
    cost integer,
    room_capacity_cost integer,
    min_working_days_cost integer,
    compactness_cost integer,
    room_stability_cost integer,
    iterations bigint,
    cpu_seconds double,
    wall_seconds double,
    timetable struct(course varchar, room varchar, day integer, slot integer)[],
    progress struct(iterations bigint, cpu_seconds double, cost integer)[]
);
comment on table raw.runs is 'One row per run_id.';

create table raw.plateaus (
    run_id varchar not null,
    position integer not null,
    cost integer not null,
    size bigint not null,
    iterations bigint not null,
    cpu_seconds double,
    timetable_hash bigint
);
comment on table raw.plateaus is 'One row per sampler run and position.';

create table raw.verdicts (
    check_id varchar not null,
    instance_id varchar not null,
    check_version varchar not null,
    seconds double not null,
    seed bigint not null,
    product_version varchar not null,
    finished_at timestamp not null,
    verdict varchar not null check (verdict in ('feasible', 'infeasible', 'unknown')),
    method varchar not null,
    reason varchar not null,
    is_settled_by_counting boolean not null,
    is_constructed boolean not null,
    cpu_seconds double not null,
    witness struct(course varchar, room varchar, day integer, slot integer)[]
);
comment on table raw.verdicts is 'One row per check_id.';

create table raw.studies (
    study varchar not null,
    definition varchar not null,
    seed bigint not null,
    landed_at timestamp not null,
    finished_at timestamp,
    instances struct(
        instance varchar,
        instance_id varchar,
        path varchar,
        file_sha256 varchar
    )[] not null,
    runs struct(
        instance_id varchar,
        run_id varchar,
        role varchar,
        run_index integer,
        budget double,
        budget_unit varchar,
        imported_as varchar,
        source varchar
    )[] not null,
    budgets struct(sampler varchar, budget double, budget_unit varchar)[] not null,
    checks struct(instance varchar, check_id varchar, origin varchar, fold integer)[] not null
);
comment on table raw.studies is 'One row per study, with its latest membership.';

create table raw.instance_names (
    instance varchar not null,
    instance_id varchar not null,
    path varchar,
    file_sha256 varchar,
    named_at timestamp not null
);
comment on table raw.instance_names is 'One row per name and instance_id that a study has ever paired.';
