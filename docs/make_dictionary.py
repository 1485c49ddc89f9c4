"""Writes dictionary.md from the comments in a warehouse where a whole study has run.

dbt puts its descriptions there for the marts, and the models put theirs for the results.

    uv run python docs/make_dictionary.py WORKSPACE
"""

import re
import sys
from pathlib import Path

from cbctt.warehouse.connection import read
from cbctt.warehouse.errors import WarehouseError
from cbctt.warehouse.workspace import Workspace

PAGE = Path(__file__).with_name("dictionary.md")

_INTRODUCTION = """\
# Data dictionary

Every table and column in `marts` and `results`. `docs/make_dictionary.py` generates this page
from the descriptions in `dbt/models/marts/` and `models/`, so make changes there.
"""
_TABLES = """
    with described as (
        select schema_name, table_name, comment from duckdb_tables()
        union all
        select schema_name, view_name, comment from duckdb_views()
    )
    select schema_name || '.' || table_name, comment
    from described
    where schema_name in ('marts', 'results')
    order by 1
"""
_COLUMNS = """
    select
        column_name,
        lower(data_type),
        comment,
        column_name in (select feature from marts.feature_catalogue where scope = 'node')
    from duckdb_columns()
    where schema_name || '.' || table_name = ?
    order by column_index
"""


def format_dictionary(workspace: Path) -> str:
    index = ["| Table | Holds |", "|---|---|"]
    sections = []
    with read(Workspace(workspace)) as connection:
        for table, description in connection.execute(_TABLES).fetchall():
            index.append(f"| [`{table}`](#{table.replace('.', '')}) | {_plain(description)} |")
            sections += ["", f"## {table}", "", "| Column | Type | Meaning |", "|---|---|---|"]
            percentiles = []
            for name, kind, comment, is_percentile in connection.execute(
                _COLUMNS, [table]
            ).fetchall():
                if is_percentile:
                    percentiles.append(name)
                else:
                    sections.append(f"| `{name}` | {kind} | {_plain(comment)} |")
            if percentiles:
                sections.append(
                    f"| `{percentiles[0]}` to `{percentiles[-1]}` | double | {len(percentiles)} "
                    "percentiles of the node metrics, which `feature_catalogue` describes. |"
                )
    return "\n".join([_INTRODUCTION, *index, *sections, ""])


def _plain(comment: str | None) -> str:
    """One line, in which nothing is taken for Markdown."""
    return re.sub(r"([|*<])", r"\\\1", " ".join((comment or "").split()))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    try:
        PAGE.write_text(format_dictionary(Path(sys.argv[1])), encoding="utf-8", newline="\n")
    except WarehouseError as error:
        sys.exit(f"error: {error}")
