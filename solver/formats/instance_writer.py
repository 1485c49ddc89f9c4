"""Writes `.ctt` and `.ectt` files."""

from os import PathLike
from pathlib import Path

from cbctt.solver.arguments import of_type
from cbctt.solver.formats.layout import CTT_KEYS, ECTT_KEYS, SECTIONS
from cbctt.solver.formats.text import check_words, write_text
from cbctt.solver.instance import Instance


def write_instance(instance: Instance, path: str | PathLike[str]) -> None:
    """Write `.ctt` if the path ends so, which drops the extended fields; otherwise `.ectt`."""
    path = Path(path)
    write_text(path, format_instance(instance, is_extended=path.suffix.lower() != ".ctt"))


def format_instance(instance: Instance, is_extended: bool = True) -> str:
    names = [course.name for course in of_type(instance, Instance, "the instance").courses]
    others = [room.name for room in instance.rooms] + [each.name for each in instance.curricula]
    check_words([*names, *instance.teachers, *others])
    slots = instance.periods_per_day
    times = [f"{period // slots} {period % slots}" for period in range(instance.periods)]
    sections = {
        "COURSES": [
            f"{name} {teacher} {lectures} {min_days} {students}" + f" {double:d}" * is_extended
            for name, teacher, lectures, min_days, students, double in instance.courses
        ],
        "ROOMS": [
            f"{name} {seats}" + f" {building}" * is_extended
            for name, seats, building in instance.rooms
        ],
        "CURRICULA": [
            " ".join([name, str(len(courses)), *(names[course] for course in courses)])
            for name, courses in instance.curricula
        ],
        "UNAVAILABILITY_CONSTRAINTS": [
            f"{names[course]} {times[period]}"
            for course, period in zip(*instance.unavailabilities.T.tolist(), strict=True)
        ],
        "ROOM_CONSTRAINTS": [
            f"{names[course]} {instance.rooms[room].name}"
            for course, room in zip(*instance.forbidden_rooms.T.tolist(), strict=True)
        ],
    }
    fewest, most = instance.daily_lecture_bounds or (0, slots)
    header = {
        # The official validator reads the name as one word.
        "Name": "_".join((instance.title or instance.name).split()),
        "Days": instance.days,
        "Periods_per_day": slots,
        "Min_Max_Daily_Lectures": f"{fewest} {most}",
        **{key: len(sections[title]) for key, title in SECTIONS.items()},
    }
    keys = ECTT_KEYS if is_extended else CTT_KEYS
    lines = [f"{key}: {header[key]}" for key in keys]
    for title in (SECTIONS[key] for key in keys if key in SECTIONS):
        lines += ["", f"{title}:", *sections[title]]
    return "\n".join([*lines, "", "END.", ""])
