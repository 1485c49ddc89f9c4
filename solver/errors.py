"""The error that stands for bad input."""

from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path


class InputError(ValueError):
    """Input that the user can mend. The message names the cause, and the file and line if any."""

    def __init__(self, cause: str, path: Path | None = None, line: int | None = None) -> None:
        place = "".join(f"{part}:" for part in (path, line) if part is not None)
        super().__init__(f"{place} {cause}" if place else cause)


def suggest(word: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown word: the closest known one, if any is close."""
    spellings = {name.casefold(): name for name in known}
    closest = get_close_matches(word.casefold(), spellings, n=1)
    return f'; did you mean "{spellings[closest[0]]}"?' if closest else ""
