"""Store what the models found, beside the marts that they read."""

from collections.abc import Mapping
from datetime import UTC, datetime

import pandas as pd
import pyarrow as pa
from duckdb import DuckDBPyConnection

from cbctt.warehouse.quoting import identifier, literal

STUDY_COMMENT = "The study's name."


def replace_results(
    connection: DuckDBPyConnection,
    table: str,
    study: str,
    frame: pd.DataFrame,
    comments: Mapping[str, str],
    description: str | None = None,
) -> None:
    """Make `frame` the rows of `study` in `results.<table>`, and keep those of other studies.

    `comments` describes the frame's columns and `description` the table. A column that the table
    lacks is added, and is NULL for the other studies.
    """
    target = f"results.{identifier(table)}"
    rows = _as_arrow(frame)
    rows = rows.add_column(0, "study", pa.array([study] * len(frame), pa.string()))
    connection.register("new_results", rows)
    try:
        connection.execute("create schema if not exists results")
        _make_room(connection, target, study)
        connection.execute(f"insert into {target} by name from new_results")
    finally:
        connection.unregister("new_results")
    connection.begin()  # Alone, each comment would wait for the disk.
    for column, comment in {"study": STUDY_COMMENT, **comments}.items():
        if column in rows.column_names:
            connection.execute(
                f"comment on column {target}.{identifier(column)} is {literal(comment)}"
            )
    if description is not None:
        connection.execute(f"comment on table {target} is {literal(description)}")
    connection.commit()


def finish_study(connection: DuckDBPyConnection, study: str) -> None:
    """Record that the study's results are those of its present membership."""
    now = datetime.now(UTC).replace(tzinfo=None)
    connection.execute("update raw.studies set finished_at = ? where study = ?", [now, study])


def _as_arrow(frame: pd.DataFrame) -> pa.Table:
    """NaN becomes NULL. A column of objects with no value to go by is text."""
    rows = pa.Table.from_pandas(frame, preserve_index=False)
    fields = [
        field.with_type(pa.string()) if pa.types.is_null(field.type) else field
        for field in rows.schema
    ]
    return rows.cast(pa.schema(fields))


def _make_room(connection: DuckDBPyConnection, target: str, study: str) -> None:
    """Leave `target` with every column of `new_results`, and without rows of `study`."""
    definition = f"{target} as from new_results limit 0"
    connection.execute(f"create table if not exists {definition}")
    connection.execute(f"delete from {target} where study = ?", [study])
    if not connection.execute(f"from {target} limit 1").fetchall():
        # No row depends on the old types, which an empty frame may have had to guess.
        connection.execute(f"create or replace table {definition}")
    present = connection.sql(f"from {target}").columns
    for column, kind, *_ in connection.execute("describe new_results").fetchall():
        if column not in present:
            connection.execute(f"alter table {target} add column {identifier(column)} {kind}")
