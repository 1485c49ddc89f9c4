select
    study,
    unnest(
        trials::struct(
            arm varchar,
            trial integer,
            state varchar,
            is_best boolean,
            settings struct(parameter varchar, value varchar)[],
            runs struct(run_id varchar, instance varchar, normalised_cost double)[]
        )[],
        max_depth := 2
    )
from {{ source('raw', 'studies') }}
