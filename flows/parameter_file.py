"""A solver's parameters as a TOML file, in the form of a study's `[parameters]`."""

from dataclasses import asdict, fields
from os import PathLike
from pathlib import Path
from typing import Any

import tomli_w
from pydantic import create_model

from cbctt.flows.toml_file import Table, read_toml
from cbctt.solver.search.parameters import Parameters

_PARTS: dict[str, Any] = {
    part.name: (part.type, getattr(Parameters(), part.name)) for part in fields(Parameters)
}


class _Heading(Table):
    solver: str | None = None
    """What the parameters are meant for."""


_File = create_model("ParameterFile", __base__=_Heading, **_PARTS)


def read_parameters(path: str | PathLike[str]) -> Parameters:
    """Read a parameter file, such as a tuning study writes."""
    return read_parameter_file(path)[1]


def read_parameter_file(path: str | PathLike[str]) -> tuple[str | None, Parameters]:
    """The solver that the file names, if any, and its parameters."""
    file = read_toml(Path(path), _File, dict)
    return file.solver, Parameters(**{name: getattr(file, name) for name in _PARTS})


def format_parameters(solver: str, parameters: Parameters) -> str:
    """Only what differs from the defaults."""
    defaults = asdict(Parameters())
    parts = {
        part: {name: value for name, value in settings.items() if value != defaults[part].get(name)}
        for part, settings in asdict(parameters).items()
    }
    return tomli_w.dumps({"solver": solver} | {part: its for part, its in parts.items() if its})
