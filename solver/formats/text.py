"""Text files, and the whitespace-separated lines that every format here is made of."""

import unicodedata
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple, TypeVar

import webencodings

from cbctt.solver.errors import InputError

MAX_FILE_BYTES = 256 * 2**20
_MAX_NUMBER = 999_999_999

T = TypeVar("T")


class Line(NamedTuple):
    number: int
    words: list[str]


def read_text(path: Path) -> str:
    """A file's text, with accents composed so that names typed on any system compare equal."""
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise InputError(f"the file is over the limit of {MAX_FILE_BYTES >> 20} MiB", path)
        text, _ = webencodings.decode(path.read_bytes(), "utf-8", errors="strict")
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", path) from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError("this is not UTF-8 text; save the file as UTF-8", path, line) from None
    return unicodedata.normalize("NFC", text)


def write_text(path: Path, text: str) -> None:
    try:
        path.write_text(text, encoding="utf-8", newline="\n")
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror}", path) from None


def make_folder(path: Path) -> None:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot be made a folder: {error.strerror}", path) from None


def read_lines(path: Path) -> Iterator[Line]:
    """The lines that are not blank."""
    for number, text in enumerate(read_text(path).splitlines(), 1):
        if words := text.split():
            yield Line(number, words)


def parse_lines(path: Path, lines: Iterable[Line], parse: Callable[[list[str]], T]) -> list[T]:
    """Parse each line's words, adding the file and line to any error."""
    parsed = []
    for number, words in lines:
        try:
            parsed.append(parse(words))
        except InputError as error:
            raise InputError(str(error), path, number) from None
    return parsed


def expect_fields(words: list[str], *fields: str) -> list[str]:
    if len(words) != len(fields):
        raise InputError(
            f"expected {len(fields)} fields separated by spaces ({', '.join(fields)}), "
            f"but found {len(words)}: {excerpt(words)}"
        )
    return words


def parse_number(word: str, what: str, most: int = _MAX_NUMBER, least: int = 0) -> int:
    if not word.isdecimal():
        raise InputError(f"{what} must be a whole number, {least} or more, not {excerpt([word])}")
    if len(word) > 20 or not least <= (number := int(word)) <= most:
        raise InputError(f"{what} must be from {least} to {most:,}, not {excerpt([word])}")
    return number


def excerpt(words: list[str]) -> str:
    """The start of a line, quoted, with anything that a terminal would act on replaced."""
    text = " ".join(words)
    shown = "".join(letter if letter.isprintable() else "?" for letter in text[:60])
    return f'"{shown}..."' if len(text) > 60 else f'"{shown}"'
