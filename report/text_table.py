"""A table as plain text."""

from collections.abc import Sequence
from decimal import Decimal


def table_lines(columns: Sequence[str], rows: Sequence[Sequence[object]]) -> list[str]:
    """Aligned columns, with numbers to the right."""
    lines = [list(columns), *([_cell(value) for value in row] for row in rows)]
    widths = [max(map(len, cells)) for cells in zip(*lines, strict=True)]
    aligns = [
        str.rjust if any(isinstance(row[i], int | float | Decimal) for row in rows) else str.ljust
        for i in range(len(columns))
    ]
    return [
        "  ".join(
            align(cell, width) for cell, width, align in zip(line, widths, aligns, strict=True)
        ).rstrip()
        for line in lines
    ]


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.0f}" if 1e5 <= abs(value) < 1e15 else f"{value:.6g}"
    return "NULL" if value is None else str(value)
