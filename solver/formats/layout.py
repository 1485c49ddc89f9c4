"""The outline of an instance file: its header lines and sections, checked against each other."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from cbctt.solver.errors import InputError, quoted, suggest
from cbctt.solver.formats.text import Line, excerpt, parse_lines, parse_number, read_text
from cbctt.solver.instance import LIMITS

_SHARED_KEYS = ("Name", "Courses", "Rooms", "Days", "Periods_per_day", "Curricula")
CTT_KEYS = (*_SHARED_KEYS, "Constraints")
ECTT_KEYS = (
    *_SHARED_KEYS,
    "Min_Max_Daily_Lectures",
    "UnavailabilityConstraints",
    "RoomConstraints",
)
SECTIONS = {
    "Courses": "COURSES",
    "Rooms": "ROOMS",
    "Curricula": "CURRICULA",
    "Constraints": "UNAVAILABILITY_CONSTRAINTS",
    "UnavailabilityConstraints": "UNAVAILABILITY_CONSTRAINTS",
    "RoomConstraints": "ROOM_CONSTRAINTS",
}
"""The section whose lines each header key counts."""

_MAX_CONSTRAINTS = 5_000_000


def _folded(keyword: str) -> str:
    return "".join(keyword.replace("_", " ").split()).casefold()


_KEYS = {_folded(key): key for key in (*CTT_KEYS, *ECTT_KEYS)}
_TITLES = {_folded(title): title for title in (*SECTIONS.values(), "END")}


@dataclass(frozen=True)
class Layout:
    path: Path
    lines: list[str]
    header: dict[str, Line]
    sections: dict[str, list[int]]
    """The numbers of each section's lines. Keeping their words would take five times the memory."""

    @property
    def is_extended(self) -> bool:
        """Whether the content is `.ectt`, whatever the file is called."""
        return any(key not in CTT_KEYS for key in self.header)

    def section(self, title: str) -> Iterator[Line]:
        return (Line(n, self.lines[n - 1].split()) for n in self.sections.get(title, ()))

    def numbers(self, key: str, count: int = 1, least: int = 0) -> list[int]:
        """The values of a header line."""
        most = _limit(key)

        def parse(words: list[str]) -> list[int]:
            if len(words) != count:
                amount = "one number" if count == 1 else f"{count} numbers"
                raise InputError(f"{key} takes {amount}, not {excerpt(words)}")
            return [parse_number(word, key, most, least) for word in words]

        return next(parse_lines(self.path, [self.header[key]], parse))


def read_layout(path: Path) -> Layout:
    layout = Layout(path, read_text(path).split("\n"), {}, {})
    last, has_end = _split(layout)
    keys = ECTT_KEYS if layout.is_extended else CTT_KEYS
    for key, line in layout.header.items():
        if key not in keys:
            cause = f"{key} belongs to .ctt files, but the rest of the header is .ectt"
            raise InputError(cause, path, line.number)
    for key in keys:
        if key not in layout.header:
            after = max(line.number for line in layout.header.values())
            raise InputError(f'the header has no "{key}:" line', path, after)
    uncounted = dict(layout.sections)
    for key in filter(SECTIONS.__contains__, keys):
        [claimed] = layout.numbers(key)
        found = len(uncounted.pop(SECTIONS[key], []))
        if found != claimed:
            cause = f"the header says {key}: {claimed}, but {SECTIONS[key]} lists {found}"
            cut = "" if has_end else f'; the file stops at line {last} without "END."'
            raise InputError(cause + cut, path, layout.header[key].number)
    for title, lines in uncounted.items():
        if lines:
            cause = f"{title} belongs to .ectt files, but the header is .ctt"
            raise InputError(cause, path, lines[0])
    if not has_end:
        raise InputError('the file stops without "END."; is it cut short?', path, last)
    return layout


def _limit(keyword: str) -> int:
    return LIMITS.get(keyword.lower().replace("_", " "), _MAX_CONSTRAINTS)


def _split(layout: Layout) -> tuple[int, bool]:
    """Sort the lines into header and sections. Returns the last line's number and if it ends."""
    path, last, has_end = layout.path, 0, False
    section: list[int] | None = None
    current, most = "", 0
    for number, padded in enumerate(layout.lines, 1):
        if not (line := padded.strip()):
            continue
        last = number
        if has_end:
            raise InputError(f'there is text after "END.": {quoted(line)}', path, last)
        title = _title(line) if layout.header else None
        if title == "END":
            has_end = True
        elif title:
            if title in layout.sections:
                raise InputError(f"there is a second {title} section", path, last)
            section = layout.sections[title] = []
            current, most = title, _limit(title)
        elif section is None:
            _add_header_line(layout, line, number)
        elif line[-1] == ":" and len(line[:-1].split(maxsplit=1)) == 1:
            cause = f"{quoted(line)} is not a section{suggest(line, SECTIONS.values())}"
            raise InputError(cause, path, last)
        elif len(section) == most:
            raise InputError(f"{current} passes the limit of {most:,} lines", path, last)
        else:
            section.append(number)
    if not layout.header:
        raise InputError("the file is empty", path, 1)
    return last, has_end


def _title(line: str) -> str | None:
    """The keyword of a line that holds nothing else. With no colon or stop, it is a single word."""
    if line[-1] in ":." or line.isidentifier():
        return _TITLES.get(_folded(line.rstrip(":.")))
    return None


def _add_header_line(layout: Layout, line: str, number: int) -> None:
    typed, colon, value = line.partition(":")
    key = _KEYS.get(_folded(typed))
    if key is None or not colon:
        hint = suggest(typed, _KEYS.values()) if colon else ""
        cause = f'expected a header line such as "Courses: 30", not {quoted(line)}{hint}'
        raise InputError(cause, layout.path, number)
    if key in layout.header:
        raise InputError(f"the header gives {key} twice", layout.path, number)
    layout.header[key] = Line(number, value.split())
    if key in SECTIONS:
        layout.numbers(key)  # A count past its limit is refused before the body is looked at.
