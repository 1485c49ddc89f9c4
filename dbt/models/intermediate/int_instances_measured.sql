-- One row per instance_id, named by a study or not. Every other column is a feature.
select
    * exclude (conflicting_pairs),
    days * periods_per_day as timeslots,
    rooms * timeslots as space,
    lectures / nullif(courses, 0) as mean_lectures_per_course,
    lectures / nullif(timeslots, 0) as teachers_needed,
    courses / nullif(curricula, 0) as courses_per_curriculum,
    lectures / nullif(space, 0) as room_occupancy,
    conflicting_pairs / nullif(courses::bigint * (courses - 1) // 2, 0) as conflict_density,
    1 - unavailabilities / nullif(courses * timeslots, 0) as available_share,
    greatest(max_course_load, max_teacher_load, max_curriculum_load, room_occupancy) as max_load,
    -- A random graph of n vertices and density d needs about n × −ln(1 − d) / ln(n × d) colours.
    teachers_needed * -ln(1 - least(coalesce(conflict_density, 0), 0.999))
        / ln(greatest(2, courses * conflict_density * available_share + 1)) as colouring_load
from {{ ref('stg_instances') }}
