"""Each instance's best timetable, beside the instance in the official validator's format."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from pathlib import Path
from urllib.parse import quote

from duckdb import DuckDBPyConnection

from cbctt.flows.exporting.selection import Filters, find_table
from cbctt.solver.errors import InputError
from cbctt.solver.formats.instance_reader import read_instance
from cbctt.solver.formats.instance_writer import format_instance
from cbctt.solver.formats.timetable_file import format_timetable
from cbctt.solver.instance import Instance
from cbctt.solver.timetable import Lecture

_UNFIT_FOR_A_FILE_NAME = re.compile(r'[\x00-\x1f/\\:*?"<>|%]')


def best_timetables(
    connection: DuckDBPyConnection, filters: Filters, folder: Path, say: Callable[[str], None]
) -> dict[str, str]:
    """The name and text of each file that `folder` should get."""
    runs = find_table(connection, "marts.solver_runs").where(filters).of_one("study")
    best = connection.execute(
        f"""
        select instance, instance_id, run_id, instances.path
        from ({runs.sql}) left join marts.instances using (instance, instance_id)
        where is_feasible
        qualify row_number() over (partition by instance order by cost, run_id) = 1
        order by instance
        """
    ).fetchall()
    if not best:
        raise InputError("no solver run has a feasible timetable; a study's [solving] makes them")
    for name in sorted(set(runs.values("instance")) - {name for name, *_ in best}):
        say(f"{name} is left out: no run found a feasible timetable")

    lectures = defaultdict(list)
    for run_id, *lecture in connection.execute(
        "select run_id, course, room, day, slot from marts.timetables "
        "where run_id in (select unnest(?)) order by course, day, slot",
        [[run_id for _, _, run_id, _ in best]],
    ).fetchall():
        lectures[run_id].append(Lecture(*lecture))

    files = {}
    spellings = Counter(name.casefold() for name, *_ in best)
    for name, instance_id, run_id, source in best:
        stem = _UNFIT_FOR_A_FILE_NAME.sub(lambda unfit: quote(unfit[0], safe=""), name)
        if spellings[name.casefold()] > 1:  # macOS and Windows would make one file of the two.
            stem += f"-{instance_id}"
        files[f"{stem}.sol"] = format_timetable(tuple(lectures[run_id]))
        if _read_if_same(folder / f"{stem}.ctt", instance_id):
            continue
        if source and (instance := _read_if_same(Path(source), instance_id)):
            files[f"{stem}.ctt"] = format_instance(instance, is_extended=False)
        else:
            say(f"{name} gets no .ctt: its file has moved or changed since the study")
    return files


def _read_if_same(path: Path, instance_id: str) -> Instance | None:
    try:
        instance = read_instance(path)
    except InputError:
        return None
    return instance if instance.instance_id == instance_id else None
