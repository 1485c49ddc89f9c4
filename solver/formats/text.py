"""Text files, and the whitespace-separated lines that every format here is made of."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple, TypeVar

import webencodings

from cbctt.solver.errors import InputError, quoted

MAX_FILE_MIB = 64
_MAX_NUMBER = 999_999_999
# Composing takes time in the square of the number of accents that are piled on one letter.
_PILE = re.compile(r"[^\0-\x7f\w](?<![^\0-\x7f\w]{2})[^\0-\x7f\w]{200}")

T = TypeVar("T")


class Line(NamedTuple):
    number: int
    words: list[str]


def read_text(path: Path, max_mib: int = MAX_FILE_MIB) -> str:
    """A file's text, with \\n for every line end, and accents composed so that names are equal."""
    try:
        text, _ = webencodings.decode(_read_bytes(path, max_mib), "utf-8", errors="strict")
    except UnicodeDecodeError as error:
        line = max(error.object.count(end, 0, error.start) for end in (b"\n", b"\r")) + 1
        raise InputError("this is not UTF-8 text; save the file as UTF-8", path, line) from None
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if not text.isascii() and (pile := _PILE.search(text)):
        line = text.count("\n", 0, pile.start()) + 1
        raise InputError("there are over 200 accents or symbols in a row", path, line)
    return unicodedata.normalize("NFC", text)


def _read_bytes(path: Path, max_mib: int) -> bytes:
    """A pipe has no size to ask for, so the limit also holds while reading."""
    limit, content = max_mib << 20, bytearray()
    try:
        size = path.stat().st_size
        with path.open("rb") as file:
            while size <= limit and (chunk := file.read(2**20)):
                content += chunk
                size = len(content)
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", path) from None
    except ValueError:
        raise InputError(f"no file can be called {quoted(str(path))}") from None
    if size > limit:
        raise InputError(f"the file is over the limit of {max_mib} MiB", path)
    return bytes(content)


def write_text(path: Path, text: str) -> None:
    try:
        path.write_bytes(text.encode())
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror}", path) from None
    except ValueError as error:
        raise InputError(f"cannot be written: {error}", path) from None


def make_folder(path: Path) -> None:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot be made a folder: {error.strerror}", path) from None


def split_lines(text: str) -> Iterator[Line]:
    """The lines that are not blank."""
    for number, line in enumerate(text.split("\n"), 1):
        if words := line.split():
            yield Line(number, words)


def parse_lines(path: Path, lines: Iterable[Line], parse: Callable[[list[str]], T]) -> Iterator[T]:
    """Parse each line's words, adding the file and line to any error."""
    for number, words in lines:
        try:
            parsed = parse(words)
        except InputError as error:
            raise InputError(str(error), path, number) from None
        yield parsed


def check_words(names: Iterable[str]) -> None:
    """Names from Python may hold what a line of words cannot."""
    for name in names:
        if name.split() != [name]:
            raise InputError(f"{quoted(name)} cannot be written: a name must be a single word")


def expect_fields(words: list[str], *fields: str) -> list[str]:
    if len(words) != len(fields):
        raise InputError(
            f"expected {len(fields)} fields separated by spaces ({', '.join(fields)}), "
            f"but found {len(words)}: {excerpt(words)}"
        )
    return words


def parse_number(word: str, what: str, most: int = _MAX_NUMBER, least: int = 0) -> int:
    if not word.isdecimal():
        raise InputError(f"{what} must be a whole number, {least} or more, not {quoted(word)}")
    if len(word) > 20 or not least <= (number := int(word)) <= most:
        raise InputError(f"{what} must be from {least} to {most:,}, not {quoted(word)}")
    return number


def excerpt(words: list[str]) -> str:
    return quoted(" ".join(words[:40]))
