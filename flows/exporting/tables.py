"""Any mart or result table, as CSV or LaTeX."""

import io
from collections.abc import Iterator, Sequence

import pyarrow as pa
import pyarrow.csv

from cbctt.flows.exporting.selection import Selection
from cbctt.report.latex import render_table
from cbctt.solver.errors import InputError
from cbctt.solver.formats.spreadsheet import FORMULA
from cbctt.warehouse.quoting import identifier, literal

MAX_LATEX_ROWS = 20_000
_BATCH_ROWS = 50_000

_PRINTED_MEASURES = {
    "solver_performance": ("feasible_runs", "mean_cost", "sd", "best", "best_known_cost"),
    "regression_scores": ("r2", "mean_absolute_log_error"),
    "regression_features": ("coefficient",),
    "regression_predictions": ("actual", "predicted_mean"),
    "feasibility_scores": ("accuracy", "balanced_accuracy", "sensitivity", "specificity"),
    "feasibility_artificial_scores": ("accuracy", "balanced_accuracy"),
    "feasibility_comparisons": ("difference",),
    "feasibility_predictions": ("probability",),
    "feasibility_selection": ("selected_share", "picked_share"),
    "feasibility_distributions": ("scaled_p25", "scaled_median", "scaled_p75"),
    "feasibility_tests": ("superiority", "holm_p_value"),
}
"""For tables too wide for a page, the measures to print beside the columns that name a row."""


def stream_csv(selection: Selection, columns: Sequence[str] = ()) -> Iterator[bytes]:
    """The header and then the rows, a batch at a time, so that memory does not grow with them."""
    types = selection.types
    cells = ", ".join(
        f"{_cell(identifier(name), types[name])} as {identifier(name)}"
        for name in selection.columns(columns) or types
    )
    query = selection.connection.sql(f"select {cells} from ({selection.sql})")
    batches = query.to_arrow_reader(_BATCH_ROWS)
    yield _as_csv(batches.schema.empty_table(), include_header=True)
    for batch in batches:
        yield _as_csv(batch, include_header=False)


def format_latex(selection: Selection, columns: Sequence[str] = ()) -> str:
    names = selection.columns(columns) or _printed_columns(selection)
    rows = selection.records(f"limit {MAX_LATEX_ROWS + 1}")
    if len(rows) > MAX_LATEX_ROWS:
        raise InputError(
            f"{selection} has over {MAX_LATEX_ROWS:,} rows; narrow it with --where, or export csv"
        )
    shared = {}
    if not columns and len(rows) > 1:
        labels = [name for name in _labels(selection) if len({row[name] for row in rows}) == 1]
        if len(labels) < len(names):
            shared = {name: rows[0][name] for name in labels}
    printed = [name for name in names if name not in shared]
    return render_table(selection.table, printed, rows, shared)


def _cell(column: str, kind: str) -> str:
    if kind in ("DOUBLE", "FLOAT"):
        # A spreadsheet has no such numbers, and takes -inf for a formula.
        return f"if(isfinite({column}), {column}, null)"
    if kind in ("BOOLEAN", "TIMESTAMP") or kind.endswith(("INT", "INTEGER")) or "DECIMAL" in kind:
        return column
    text = f"{column}::varchar"
    return f"if(regexp_matches({text}, {literal(FORMULA)}), '''' || {text}, {text})"


def _as_csv(rows: pa.Table | pa.RecordBatch, include_header: bool) -> bytes:
    text = io.BytesIO()
    pyarrow.csv.write_csv(rows, text, pyarrow.csv.WriteOptions(include_header=include_header))
    return text.getvalue()


def _labels(selection: Selection) -> list[str]:
    """The columns that tell a reader which row is which."""
    return [
        name
        for name, kind in selection.types.items()
        if (kind == "VARCHAR" or name == "budget") and not name.endswith("_id")
    ]


def _printed_columns(selection: Selection) -> list[str]:
    if selection.table in _PRINTED_MEASURES:
        wanted = {*_labels(selection), *_PRINTED_MEASURES[selection.table]}
        return [name for name in selection.types if name in wanted]
    # Without a label, the ids are all that names a row.
    has_labels = bool(_labels(selection))
    return [name for name in selection.types if not (has_labels and name.endswith("_id"))]
