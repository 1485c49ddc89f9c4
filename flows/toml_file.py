"""Reads a TOML file into checked tables, and names the line of any fault."""

import re
import tomllib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic_core import ErrorDetails

from cbctt.solver.errors import InputError, suggest
from cbctt.solver.formats.text import read_text


class Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


T = TypeVar("T", bound=Table)


class MisplacedError(InputError):
    """A fault that only the file as a whole shows, with the keys under which it lies."""

    def __init__(self, cause: str, *keys: str) -> None:
        super().__init__(cause)
        self.keys = keys


@contextmanager
def misplaced(*keys: str) -> Iterator[None]:
    """Bad input within this context lies under these keys."""
    try:
        yield
    except InputError as error:
        raise MisplacedError(str(error), *keys) from None


def read_toml(
    path: Path, model: type[T], complete: Callable[[dict[str, Any]], dict[str, Any]]
) -> T:
    """`complete` turns what the file has into what the model takes."""
    text = re.sub(r"\r\n?", "\n", read_text(path))
    try:
        table = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        where = re.search(r" \(at line (\d+), column \d+\)", str(error))
        line = int(where[1]) if where else len(text.splitlines())
        cause = str(error).replace(where[0], "") if where else str(error)
        if "\xa0" in text.split("\n")[line - 1]:
            cause += "; the line has a no-break space"
        raise InputError(f"this is not valid TOML: {cause}", path, line) from None
    try:
        return model.model_validate(complete(table))
    except ValidationError as error:
        # A misspelt key also shows as a missing one, and is the better clue.
        first = min(error.errors(), key=lambda each: each["type"] == "missing")
        fault = first.get("ctx", {}).get("error")
        place = fault.keys if isinstance(fault, MisplacedError) else first["loc"]
        keys = [key for key in place if isinstance(key, str)]
        raise InputError(_explain(model, first, keys), path, _find_line(text, keys)) from None


def _explain(model: type[Table], error: ErrorDetails, keys: list[str]) -> str:
    name = ".".join(keys)
    if error["type"] in ("extra_forbidden", "unexpected_keyword_argument"):
        known = _known_keys(model, keys[:-1])
        hint = suggest(keys[-1], known) or f"; the keys here are {', '.join(known)}"
        return f'unknown key "{name}"{hint}'
    if error["type"] == "missing":
        return f'the key "{name}" is missing'
    cause = error["msg"].removeprefix("Value error, ")
    return f"{name}: {cause}" if error["loc"] else cause


def _known_keys(model: type[Table], tables: list[str]) -> list[str]:
    root = schema = model.model_json_schema()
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
