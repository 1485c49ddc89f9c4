"""A research warehouse for curriculum-based course timetabling.

Each name is imported on first use, so that reading a file does not wait for numba or Prefect.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from cbctt.flows.generating import generate as generate
    from cbctt.flows.importing import import_timetables as import_timetables
    from cbctt.flows.importing import import_traces as import_traces
    from cbctt.flows.launch import run_study as run_study
    from cbctt.flows.parameter_file import read_parameters as read_parameters
    from cbctt.flows.predicting import predict as predict
    from cbctt.flows.public import fetch as fetch
    from cbctt.solver.errors import InputError as InputError
    from cbctt.solver.feasibility.check import check as check
    from cbctt.solver.formats.instance_reader import read_instance as read_instance
    from cbctt.solver.formats.instance_writer import write_instance as write_instance
    from cbctt.solver.formats.timetable_file import read_timetable as read_timetable
    from cbctt.solver.formats.timetable_file import write_timetable as write_timetable
    from cbctt.solver.instance import Instance as Instance
    from cbctt.solver.search.parameters import Parameters as Parameters
    from cbctt.solver.search.solve import solve as solve
    from cbctt.solver.validator import validate as validate

__version__ = "0.2.0"

_HOMES = {
    "InputError": "solver.errors",
    "Instance": "solver.instance",
    "Parameters": "solver.search.parameters",
    "check": "solver.feasibility.check",
    "fetch": "flows.public",
    "generate": "flows.generating",
    "import_timetables": "flows.importing",
    "import_traces": "flows.importing",
    "predict": "flows.predicting",
    "read_instance": "solver.formats.instance_reader",
    "read_parameters": "flows.parameter_file",
    "read_timetable": "solver.formats.timetable_file",
    "run_study": "flows.launch",
    "solve": "solver.search.solve",
    "validate": "solver.validator",
    "write_instance": "solver.formats.instance_writer",
    "write_timetable": "solver.formats.timetable_file",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'cbctt' has no attribute {name!r}")
    return getattr(import_module(f"cbctt.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return list(_HOMES)
