"""The error that stands for bad input."""

from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path

_SHOWN = 60


class InputError(ValueError):
    """Input that the user can mend. The message names the cause, and the file and line if any."""

    def __init__(self, cause: str, path: Path | None = None, line: int | None = None) -> None:
        place = "".join(f"{part}:" for part in (path, line) if part is not None)
        super().__init__(f"{place} {cause}" if place else cause)


def quoted(text: str) -> str:
    """The start of a user's text, with whatever is invisible or steers a terminal spelt out."""
    shown = "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text[:_SHOWN])
    return f'"{shown}..."' if len(text) > _SHOWN else f'"{shown}"'


def suggest(word: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown word: the closest known one, if any is close."""
    spellings = {name.casefold(): name for name in known}
    closest = get_close_matches(word[: 2 * _SHOWN].casefold(), spellings, n=1)
    return f"; did you mean {quoted(spellings[closest[0]])}?" if closest else ""
