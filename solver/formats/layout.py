"""The outline of an instance file: its header lines and sections, checked against each other."""

from dataclasses import dataclass
from pathlib import Path

from cbctt.solver.errors import InputError, suggest
from cbctt.solver.formats.text import Line, excerpt, parse_lines, parse_number, read_lines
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

_KEYS = {key.casefold(): key for key in (*CTT_KEYS, *ECTT_KEYS)}
_MAX_CONSTRAINTS = 20_000_000


@dataclass(frozen=True)
class Layout:
    path: Path
    header: dict[str, Line]
    sections: dict[str, list[Line]]

    @property
    def is_extended(self) -> bool:
        """Whether the content is `.ectt`, whatever the file is called."""
        return any(key not in CTT_KEYS for key in self.header)

    def numbers(self, key: str, count: int = 1, least: int = 0) -> list[int]:
        """The values of a header line."""
        most = LIMITS.get(key.lower().replace("_", " "), _MAX_CONSTRAINTS)

        def parse(words: list[str]) -> list[int]:
            if len(words) != count:
                amount = "one number" if count == 1 else f"{count} numbers"
                raise InputError(f"{key} takes {amount}, not {excerpt(words)}")
            return [parse_number(word, key, most, least) for word in words]

        return parse_lines(self.path, [self.header[key]], parse)[0]


def read_layout(path: Path) -> Layout:
    layout = Layout(path, {}, {})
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
            raise InputError(cause, path, lines[0].number)
    if not has_end:
        raise InputError('the file stops without "END."; is it cut short?', path, last)
    return layout


def _split(layout: Layout) -> tuple[int, bool]:
    """Sort the lines into header and sections. Returns the last line's number and if it ends."""
    path, section, last, has_end = layout.path, None, 0, False
    for line in read_lines(path):
        last = line.number
        if has_end:
            raise InputError(f'there is text after "END.": {excerpt(line.words)}', path, last)
        title = _title(line.words)
        if title == "END" and layout.header:
            has_end = True
        elif title and title in SECTIONS.values() and layout.header:
            if title in layout.sections:
                raise InputError(f"there is a second {title} section", path, last)
            section = layout.sections[title] = []
        elif section is None:
            _add_header_line(layout, line)
        elif title and line.words[-1].endswith(":"):
            cause = f"{excerpt(line.words)} is not a section{suggest(title, SECTIONS.values())}"
            raise InputError(cause, path, last)
        else:
            section.append(line)
    if not layout.header:
        raise InputError("the file is empty", path, 1)
    return last, has_end


def _title(words: list[str]) -> str | None:
    """The keyword of a line that holds nothing else."""
    if len(words) == 1 or words[1:] == [":"]:
        return words[0].rstrip(":.").upper()
    return None


def _add_header_line(layout: Layout, line: Line) -> None:
    typed, colon, value = " ".join(line.words).partition(":")
    key = _KEYS.get(typed.strip().casefold())
    if key is None or not colon:
        hint = suggest(typed, _KEYS.values()) if colon else ""
        cause = f'expected a header line such as "Courses: 30", not {excerpt(line.words)}{hint}'
        raise InputError(cause, layout.path, line.number)
    if key in layout.header:
        raise InputError(f"the header gives {key} twice", layout.path, line.number)
    layout.header[key] = Line(line.number, value.split())
