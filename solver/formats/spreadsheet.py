"""What a CSV file needs for a spreadsheet to show its text as written."""

import re

BYTE_ORDER_MARK = "\ufeff"
"""Without it, Excel reads UTF-8 in the system's own code page and garbles accents."""

FORMULA = r"^'*\s*[-=+@]"
"""Text that needs an apostrophe in front. That includes text which looks guarded already, so that
`unguard` can undo `guard` exactly. The pattern also suits DuckDB."""


def guard(text: str) -> str:
    return f"'{text}" if re.match(FORMULA, text) else text


def unguard(text: str) -> str:
    return text.removeprefix("'") if re.match(FORMULA, text) else text
