alter table raw.studies add column trials struct(
    arm varchar,
    trial integer,
    state varchar,
    is_best boolean,
    settings struct(parameter varchar, value varchar)[],
    runs struct(run_id varchar, instance varchar, normalised_cost double)[]
)[];
alter table raw.studies add column tests struct(arm varchar, run_id varchar)[];
