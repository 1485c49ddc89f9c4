anchors:
  # A column with an origin is a feature, and feature_catalogue lists it.
  - &paper {meta: {origin: paper}}
  - &inferred {meta: {origin: inferred}}
  - &extension {meta: {origin: extension}}

models:
  - name: instances
    description: One row per name and instance_id that a study has ever read or now generates, with its features.
    data_tests:
      - has_key: {name: instances_key, arguments: {columns: [instance, instance_id]}}
    columns:
      - {name: instance_id, description: '{{ doc("instance_id") }}'}
      - {name: instance, description: '{{ doc("instance") }}'}
      - name: is_current
        description: Whether this is what the name meant in the latest study to use it.
      - {name: origin, description: '{{ doc("origin") }}'}
      - name: path
        description: The file from which it was last read; NULL if it is artificial.
      - name: lectures
        description: Lectures to place.
        config: *paper
      - name: courses
        description: Number of courses.
        config: *paper
      - name: teachers
        description: Number of teachers.
        config: *paper
      - name: curricula
        description: Number of curricula.
        config: *paper
      - name: rooms
        description: Number of rooms.
        config: *paper
      - name: days
        description: Teaching days.
        config: *paper
      - name: periods_per_day
        description: Periods in a day.
        config: *paper
      - name: unavailabilities
        description: Pairs of a course and a period that it is barred from.
        config: *paper
      - name: min_lectures_per_course
        description: Fewest lectures of a course.
        config: *paper
      - name: max_lectures_per_course
        description: Most lectures of a course.
        config: *paper
      - name: min_courses_per_teacher
        description: Fewest courses of a teacher.
        config: *inferred
      - name: max_courses_per_teacher
        description: Most courses of a teacher.
        config: *inferred
      - name: min_courses_per_curriculum
        description: Fewest courses in a curriculum.
        config: *inferred
      - name: max_courses_per_curriculum
        description: Most courses in a curriculum.
        config: *inferred
      - name: min_room_size
        description: Seats in the smallest room.
        config: *inferred
      - name: max_room_size
        description: Seats in the largest room.
        config: *inferred
      - name: max_course_load
        description: Highest ratio, for any course, of its lectures to the periods open to them.
        config: *extension
      - name: max_teacher_load
        description: Highest ratio, for any teacher, of their lectures to the periods open to them.
        config: *extension
      - name: max_curriculum_load
        description: Highest ratio, for any curriculum, of its lectures to the periods open to them.
        config: *extension
      - name: timeslots
        description: Days × periods per day.
        config: *paper
      - name: space
        description: Rooms × timeslots.
        config: *paper
      - name: mean_lectures_per_course
        description: Lectures / courses.
        config: *paper
      - name: teachers_needed
        description: Lectures / timeslots.
        config: *paper
      - name: courses_per_curriculum
        description: Courses / curricula; NULL without curricula.
        config: *paper
      - name: room_occupancy
        description: Lectures / space.
        config: *extension
      - name: conflict_density
        description: Share of the pairs of courses that have a teacher or curriculum in common; NULL with one course.
        config: *extension
      - name: available_share
        description: Share of the pairs of a course and a period that are not barred.
        config: *extension
      - name: max_load
        description: The highest of the three loads and room_occupancy. Above 1, there is no timetable.
        config: *extension
      - name: colouring_load
        description: Estimate of the share of the periods that the lectures would need if their conflicts were random.
        config: *extension

  - name: instance_features
    description: One row per instance_id in instances and feature.
    data_tests:
      - has_key: {name: instance_features_key, arguments: {columns: [instance_id, feature]}}
    columns:
      - {name: instance_id, description: '{{ doc("instance_id") }}'}
      - {name: feature, description: '{{ doc("feature") }}'}
      - {name: value, description: '{{ doc("value") }}'}

  - name: study_instances
    description: One row per instance that a study now reads from a file.
    data_tests:
      - has_key: {name: study_instances_key, arguments: {columns: [study, instance, instance_id]}}
    columns:
      - {name: study, description: '{{ doc("study") }}'}
      - {name: instance, description: '{{ doc("instance") }}'}
      - {name: instance_id, description: '{{ doc("instance_id") }}'}

  - name: feasibility
    description: One row per study and instance that it checked, with the verdict.
    data_tests:
      - has_key: {name: feasibility_key, arguments: {columns: [study, origin, instance]}}
    columns:
      - {name: study, description: '{{ doc("study") }}'}
      - {name: instance, description: '{{ doc("instance") }}'}
      - {name: instance_id, description: '{{ doc("instance_id") }}'}
      - {name: origin, description: '{{ doc("origin") }}'}
      - name: fold
        description: The outer fold that tests a real instance or made an artificial one; -1 or NULL if none.
      - name: verdict
        description: feasible (with a validated timetable), infeasible (with a proof) or unknown.
      - name: reason
        description: Why, in the instance's own names.
      - name: method
        description: What settled it; none if it is unknown.
      - name: is_settled_by_counting
        description: Whether a counting, matching or clique argument proved it infeasible.
      - name: is_constructed
        description: The paper's label, which is whether the constructor found a timetable within its steps.
      - name: cpu_seconds
        description: CPU time of the check.
      - {name: check_id, description: '{{ doc("check_id") }}'}

  - name: witnesses
    description: One row per lecture in the timetable that shows a real instance to be feasible.
    data_tests:
      - has_key: {name: witnesses_key, arguments: {columns: [check_id, course, day, slot]}, config: {tags: [exhaustive]}}
    columns:
      - {name: check_id, description: '{{ doc("check_id") }}'}
      - {name: instance_id, description: '{{ doc("instance_id") }}'}
      - {name: course, description: '{{ doc("course") }}'}
      - {name: room, description: '{{ doc("room") }}'}
      - {name: day, description: '{{ doc("day") }}'}
      - {name: slot, description: '{{ doc("slot") }}'}
