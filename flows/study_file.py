"""Reads a study from its TOML file, or by the name of a built-in one."""

import re
import tomllib
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from cbctt.flows.sources import resolve_source
from cbctt.flows.study import MisplacedError, Study
from cbctt.solver.errors import InputError, suggest
from cbctt.solver.formats.text import read_text

BUILT_IN = {path.stem: path for path in sorted(Path(__file__).with_name("studies").glob("*.toml"))}


def study_path(study: str | PathLike[str]) -> Path:
    return BUILT_IN.get(str(study), Path(study))


def read_study(study: str | PathLike[str], instances: Sequence[str | PathLike[str]] = ()) -> Study:
    """Read a study. `instances`, if given, replace the ones that it lists.

    Paths in the file are relative to the file, and come back absolute.
    """
    path, parsed = study_path(study), parse_study(study, instances)
    if path == BUILT_IN["demo"] and not instances:
        return parsed  # Its family is never a folder that happens to have the same name.
    base = Path() if instances or path in BUILT_IN.values() else path.parent
    sources = [resolve_source(source, base) for source in parsed.instances]
    return parsed.model_copy(update={"instances": sources})


def parse_study(study: str | PathLike[str], instances: Sequence[str | PathLike[str]] = ()) -> Study:
    """A study as its file has it, whether or not its instances are at hand."""
    path = study_path(study)
    if not path.suffix and not path.is_file():
        hint = suggest(str(study), BUILT_IN) or f"; the built-in ones are {', '.join(BUILT_IN)}"
        raise InputError(f'there is no study "{study}"{hint}')
    text = re.sub(r"\r\n?", "\n", read_text(path))
    try:
        table: dict[str, Any] = {"name": path.stem, **tomllib.loads(text)}
    except tomllib.TOMLDecodeError as error:
        where = re.search(r" \(at line (\d+), column \d+\)", str(error))
        line = int(where[1]) if where else len(text.splitlines())
        cause = str(error).replace(where[0], "") if where else str(error)
        if "\xa0" in text.split("\n")[line - 1]:
            cause += "; the line has a no-break space"
        raise InputError(f"this is not valid TOML: {cause}", path, line) from None
    if instances:
        table["instances"] = [str(each) for each in instances]
    try:
        return Study.model_validate(table)
    except ValidationError as error:
        # A misspelt key also shows as a missing one, and is the better clue.
        first = min(error.errors(), key=lambda each: each["type"] == "missing")
        fault = first.get("ctx", {}).get("error")
        place = fault.keys if isinstance(fault, MisplacedError) else first["loc"]
        keys = [key for key in place if isinstance(key, str)]
        raise InputError(_explain(first, keys), path, _find_line(text, keys)) from None


def _explain(error: ErrorDetails, keys: list[str]) -> str:
    name = ".".join(keys)
    if error["type"] in ("extra_forbidden", "unexpected_keyword_argument"):
        known = _known_keys(keys[:-1])
        hint = suggest(keys[-1], known) or f"; the keys here are {', '.join(known)}"
        return f'unknown key "{name}"{hint}'
    if error["type"] == "missing":
        return f'the key "{name}" is missing'
    cause = error["msg"].removeprefix("Value error, ")
    return f"{name}: {cause}" if error["loc"] else cause


def _known_keys(tables: list[str]) -> list[str]:
    root = schema = Study.model_json_schema()
    for table in tables:
        schema = schema.get("properties", {}).get(table) or schema["additionalProperties"]
        if reference := schema.get("anyOf", [schema])[0].get("$ref"):
            schema = root["$defs"][reference.rpartition("/")[2]]
    return list(schema["properties"])


def _find_line(text: str, keys: list[str]) -> int:
    """The line that names the last of the keys after those that name the ones before it."""
    position = 0
    for key in keys:
        pattern = re.compile(rf"""(?:^|[\[.{{,])[ \t"']*({re.escape(key)})[ \t"']*[=.\]]""", re.M)
        if found := pattern.search(text, position):
            position = found.start(1)
    return text.count("\n", 0, position) + 1
