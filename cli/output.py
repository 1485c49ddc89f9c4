"""Results go to standard output and everything else to standard error."""

import json
import math
import re
import sys
from collections.abc import Mapping, Sequence
from decimal import Decimal

from cbctt.report.text_table import table_lines

NEGATIVE, BAD_INPUT, INCOMPLETE, INTERRUPTED = 1, 2, 3, 130

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def show(text: str = "") -> None:
    print(_inert(text))


def tell(text: str) -> None:
    print(_inert(text), file=sys.stderr)


def show_json(record: Mapping[str, object]) -> None:
    print(json.dumps(_plain(record), default=str))


def show_table(columns: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    for line in table_lines(columns, rows):
        show(line)


def _plain(value: object) -> object:
    """JSON has no decimals, NaN or infinity."""
    if isinstance(value, Mapping):
        return {str(key): _plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(each) for each in value]
    if isinstance(value, float | Decimal):
        return float(value) if math.isfinite(value) else None
    return value


def _inert(text: str) -> str:
    """Names come from users' files, and must not steer the terminal."""
    return _CONTROLS.sub("?", text)
