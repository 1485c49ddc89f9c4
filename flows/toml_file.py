"""Reads a TOML file into checked tables, and names the line of any fault."""

import re
import tomllib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic_core import ErrorDetails

from cbctt.solver.errors import InputError, quoted, suggest
from cbctt.solver.formats.text import read_text

_MAX_MIB = 4
# tomllib takes time and memory in the square of a key's parts.
_DEEP_KEY = re.compile(r"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){50}""")
_SLIPS = {
    "\xa0": "the line has a no-break space",
    "[\u2018\u2019\u201c-\u201e]": "use straight quotation marks",
    r'"[^"]*\\': "in a path, write / for \\, or use single quotation marks",
    r"\b(?:True|False|TRUE|FALSE)\b": "write true and false in lower case",
    r"=\s*\d+,\d|\d,0\d": "write numbers like 0.5 and 20_000, with no comma",
    r"=\s*\[?\s*[^\W\d]": "put text in quotation marks",
}
"""What to say of a line that is not TOML, by the first of these patterns that it has."""


class Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


T = TypeVar("T", bound=Table)
Schema: TypeAlias = dict[str, Any]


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
    text = read_text(path, _MAX_MIB)
    schema = model.model_json_schema()
    table = _respelt(_parse(text, path), schema, schema)
    try:
        return model.model_validate(complete(table))
    except ValidationError as error:
        # A misspelt key also shows as a missing one, and is the better clue.
        first = min(error.errors(), key=lambda each: each["type"] == "missing")
        fault = first.get("ctx", {}).get("error")
        place = fault.keys if isinstance(fault, MisplacedError) else first["loc"]
        keys = [key for key in place if isinstance(key, str)]
        raise InputError(_explain(schema, first, keys), path, _find_line(text, keys)) from None


def _parse(text: str, path: Path) -> dict[str, Any]:
    if deep := _DEEP_KEY.search(text):
        raise InputError("this key has over 50 parts", path, text.count("\n", 0, deep.start()) + 1)
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        lines = text.rstrip("\n").split("\n")
        where = re.search(r" \(at line (\d+), column \d+\)", str(error))
        line = min(int(where[1]), len(lines)) if where else len(lines)
        cause = str(error).replace(where[0], "") if where else str(error)
        start = lines[line - 1][:1_000]
        hints = [hint for pattern, hint in _SLIPS.items() if re.search(pattern, start)]
        cause = "; ".join([f"this is not valid TOML: {cause}", *hints[:1]])
        raise InputError(cause, path, line) from None
    except (RecursionError, ValueError):
        raise InputError("a value is nested too deeply, or has too many digits", path) from None


def _respelt(value: Any, schema: Schema, root: Schema) -> Any:
    """The value with our own keys and choices in lower case. Users' names keep theirs."""
    schema = _resolved(schema, root)
    if isinstance(value, list) and "items" in schema:
        return [_respelt(each, schema["items"], root) for each in value]
    if isinstance(value, str) and value.lower() in schema.get("items", schema).get("enum", ()):
        return value.lower()
    if not isinstance(value, dict) or schema.get("type") != "object":
        return value
    known, table = schema.get("properties", {}), {}
    for typed, each in value.items():
        is_ours = typed.lower() in known and not (typed.lower() in value or typed.lower() in table)
        key = typed.lower() if is_ours else typed
        table[key] = _respelt(each, _under(schema, key), root)
    return table


def _resolved(schema: Schema, root: Schema) -> Schema:
    """Past a reference, and past the alternative of None."""
    schema = schema.get("anyOf", [schema])[0]
    return root["$defs"][schema["$ref"].rpartition("/")[2]] if "$ref" in schema else schema


def _under(schema: Schema, key: str) -> Schema:
    others = schema.get(
        "additionalProperties", next(iter(schema.get("patternProperties", {}).values()), None)
    )
    return schema.get("properties", {}).get(key) or (others if isinstance(others, dict) else {})


def _explain(root: Schema, error: ErrorDetails, keys: list[str]) -> str:
    name = ".".join(keys)
    if error["type"] in ("extra_forbidden", "unexpected_keyword_argument"):
        known = _known_keys(root, keys[:-1])
        hint = suggest(keys[-1], known) or f"; the keys here are {', '.join(known)}"
        return f"unknown key {quoted(name)}{hint}"
    if error["type"] == "missing":
        return f'the key "{name}" is missing'
    cause = error["msg"].removeprefix("Value error, ")
    return f"{name}: {cause}" if error["loc"] else cause


def _known_keys(root: Schema, tables: list[str]) -> list[str]:
    schema = root
    for table in tables:
        schema = _resolved(_under(schema, table), root)
    return list(schema.get("properties", ()))


def _find_line(text: str, keys: list[str]) -> int:
    """The line that names the last of the keys after those that name the ones before it."""
    position = 0
    for key in keys:
        pattern = rf"""(?:^|[\[.{{,])[ \t"']*+({re.escape(key[:200])})[ \t"']*[=.\]]"""
        case = re.IGNORECASE if key.islower() else re.NOFLAG
        if found := re.compile(pattern, re.MULTILINE | case).search(text, position):
            position = found.start(1)
    return text.count("\n", 0, position) + 1
