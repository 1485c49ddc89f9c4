"""Read-only queries."""

from collections.abc import Sequence
from typing import Any

import duckdb

from cbctt.warehouse.connection import read
from cbctt.warehouse.errors import WarehouseError
from cbctt.warehouse.workspace import Workspace


def query(
    workspace: Workspace, sql: str, parameters: Sequence[object] = ()
) -> tuple[list[str], list[tuple[Any, ...]]]:
    """The column names and the rows of `sql`, with `parameters` bound to its `?` marks."""
    with read(workspace) as connection:
        try:
            if not connection.extract_statements(sql):
                raise WarehouseError("the query is empty")
            rows = connection.execute(sql, parameters).fetchall()
        except duckdb.Error as error:
            raise WarehouseError(str(error)) from error
        return [column[0] for column in connection.description], rows
