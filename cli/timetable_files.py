"""The files that `solve` and `validate` write."""

from pathlib import Path
from typing import TYPE_CHECKING

import cbctt

if TYPE_CHECKING:
    from cbctt.solver.instance import Instance
    from cbctt.solver.timetable import Timetable
    from cbctt.solver.validator import Validation


def save_timetable(instance: "Instance", timetable: "Timetable", path: Path) -> None:
    if path.suffix.lower() in (".html", ".htm"):
        save_page(instance, cbctt.validate(instance, timetable), path)
    else:
        cbctt.write_timetable(timetable, path, instance)


def save_page(instance: "Instance", validation: "Validation", path: Path) -> None:
    from cbctt.flows.week_layout import lay_out
    from cbctt.report.week import render_week
    from cbctt.solver.formats.text import write_text

    write_text(path, render_week(lay_out(instance, validation)))
