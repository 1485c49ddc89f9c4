"""The files that `solve` and `validate` write."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

import cbctt
from cbctt.solver.errors import InputError

if TYPE_CHECKING:
    from cbctt.solver.instance import Instance
    from cbctt.solver.timetable import Timetable
    from cbctt.solver.validator import Validation


def check_output(output: Path, **inputs: Path) -> None:
    """Refuse now what would otherwise fail, or do harm, after the work."""
    for what, path in inputs.items():
        if output.exists() and output.samefile(path):
            raise InputError(f"this is the {what}; name another file to write", output)
    if not output.parent.is_dir():
        raise InputError("cannot be written: its folder does not exist", output)
    if output.is_dir() or not os.access(output if output.exists() else output.parent, os.W_OK):
        raise InputError("cannot be written: it is a folder, or read-only", output)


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
