"""A table as LaTeX, to `\\input` into a document that loads booktabs and longtable."""

import math
import re
from collections.abc import Mapping, Sequence
from statistics import median

_ROWS_ON_A_PAGE = 40
_LONGEST_UNBROKEN_TEXT = 45
_WIDTH_OF_BROKEN_TEXT = 0.55
_MISSING = "--"

_ESCAPES = str.maketrans(
    {
        **{letter: f"\\{letter}" for letter in "#$%&_{}"},
        # These would be read as an argument of the `\\` before them.
        **{letter: f"{{{letter}}}" for letter in "[*"},
        **{chr(code): " " for code in (*range(0x20), *range(0x7F, 0xA0))},
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "`": r"\textasciigrave{}",
        '"': r"\texttt{\char34}",
        "−": "$-$",
    }
)


def render_table(
    name: str,
    columns: Sequence[str],
    rows: Sequence[Mapping[str, object]],
    shared: Mapping[str, object],
) -> str:
    """A float if it fits on a page, or else a longtable. `shared` goes into the caption."""
    values = [[row[column] for row in rows] for column in columns]
    layout = "".join(map(_alignment, values))
    body = [" & ".join(cells) + r" \\" for cells in zip(*map(_cells, values), strict=True)]
    heading = " & ".join(_heading(*column) for column in zip(columns, values, strict=True))
    head = [r"\toprule", heading + r" \\", r"\midrule"]
    facts = ", ".join(
        f"{_words(key)} {_cells([value])[0]}" for key, value in shared.items() if value is not None
    )
    title = _words(name.capitalize()) + (f": {facts}" if facts else "")
    caption = rf"\caption{{{title}.}}\label{{tab:{re.sub('[^a-z0-9]', '-', name)}}}"
    size = r"\footnotesize\setlength{\tabcolsep}{4pt}"
    if len(rows) <= _ROWS_ON_A_PAGE and "p{" not in layout:
        lines = [r"\begin{table}", r"\centering", caption, r"\smallskip", size]
        lines += [rf"\begin{{tabular}}{{{layout}}}", *head, *body, r"\bottomrule"]
        lines += [r"\end{tabular}", r"\end{table}"]
    else:
        lines = [rf"\begingroup{size}", rf"\begin{{longtable}}{{{layout}}}", caption + r" \\"]
        lines += [*head, r"\endfirsthead", *head, r"\endhead", r"\bottomrule", r"\endfoot"]
        lines += [*body, r"\end{longtable}", r"\endgroup"]
    return "\n".join([r"% Needs \usepackage{booktabs,longtable}", *lines, ""])


def _escape(text: str) -> str:
    return re.sub("-(?=-)", "-{}", text.translate(_ESCAPES))


def _words(name: str) -> str:
    return _escape(name.replace("_", " "))


def _heading(name: str, values: Sequence[object]) -> str:
    """One word to a line, since a column's name is often wider than its values."""
    words = ["$R^2$" if word == "r2" else _escape(word) for word in name.split("_")]
    if len(words) == 1:
        return words[0]
    side = "r" if _alignment(values) == "r" else "l"
    return rf"\begin{{tabular}}[b]{{@{{}}{side}@{{}}}}" + r"\\".join(words) + r"\end{tabular}"


def _alignment(values: Sequence[object]) -> str:
    if any(type(value) in (int, float) for value in values):
        return "r"
    if any(len(str(value)) > _LONGEST_UNBROKEN_TEXT for value in values):
        return rf"p{{{_WIDTH_OF_BROKEN_TEXT}\linewidth}}"
    return "l"


def _cells(values: Sequence[object]) -> list[str]:
    """A column's numbers share their decimals: the fewer, the larger its typical value."""
    sizes = [abs(value) for value in values if isinstance(value, float) and math.isfinite(value)]
    if all(size.is_integer() for size in sizes):
        return [_cell(value, 0) for value in values]
    typical = median(sizes)
    return [_cell(value, 3 if typical < 1 else 2 if typical < 10 else 1) for value in values]


def _cell(value: object, decimals: int) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int):
        return f"${value}$"
    if value is None or (isinstance(value, float) and not math.isfinite(value)):
        return _MISSING
    if not isinstance(value, float):
        return _escape(str(value))
    if value and not round(value, decimals):
        mantissa, exponent = f"{value:.1e}".split("e")
        return rf"${mantissa}\times10^{{{int(exponent)}}}$"
    return f"${value:z.{decimals}f}$"
