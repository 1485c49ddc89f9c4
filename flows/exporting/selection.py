"""Finds the table, rows and columns that a user asks for, or says what there is instead."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from duckdb import DuckDBPyConnection

from cbctt.solver.errors import InputError, suggest
from cbctt.warehouse.quoting import identifier, literal

Filters = Mapping[str, Sequence[str]]
"""For each column, the values of which a row must have one."""

_MOST_LISTED = 60
_OWNERS = {
    "network_id": "marts.networks",
    "run_id": "marts.solver_runs",
    "instance_id": "marts.study_instances",
}
"""Where a table's ids lead, to find a study, instance or solver that it does not name itself."""


@dataclass(frozen=True)
class Selection:
    connection: DuckDBPyConnection
    schema: str
    table: str
    conditions: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"{self.schema}.{self.table}"

    @property
    def sql(self) -> str:
        where = " and ".join(self.conditions) or "true"
        return f"select * from {self.schema}.{identifier(self.table)} where {where}"

    @property
    def types(self) -> dict[str, str]:
        """The SQL type of each column."""
        described = self.connection.execute(f"describe {self.sql}").fetchall()
        return {name: kind for name, kind, *_ in described}

    def records(self, tail: str = "") -> list[dict[str, Any]]:
        """The rows, after the clauses in `tail`."""
        rows = self.connection.execute(f"{self.sql} {tail}").fetchall()
        names = [column[0] for column in self.connection.description]
        return [dict(zip(names, row, strict=True)) for row in rows]

    def values(self, column: str) -> list[str]:
        rows = self.connection.execute(
            f"select distinct {identifier(column)} from ({self.sql}) order by 1"
        ).fetchall()
        return [str(value) for (value,) in rows if value is not None]

    def columns(self, names: Sequence[str]) -> list[str]:
        """`names` without repeats, if the table has them all."""
        known = self.types
        for name in names:
            if name not in known:
                raise unknown(f"{self} has no column", name, known)
        return list(dict.fromkeys(names))

    def where(self, filters: Filters) -> "Selection":
        selection = self
        for column, values in filters.items():
            selection = selection._narrowed(column, values)
        return selection

    def of_one(self, column: str) -> "Selection":
        """These rows, if they agree in `column`."""
        if len(values := self.values(column)) > 1:
            option = "--study NAME" if column == "study" else f"--where {column}=VALUE"
            raise missing(f"one {column} with {option}", values)
        return self

    def _narrowed(self, column: str, values: Sequence[str]) -> "Selection":
        types = self.types
        if column not in types:
            return self._narrowed_by_owner(column, values)
        tests = [
            f"{identifier(column)} = try_cast({literal(v)} as {types[column]})" for v in values
        ]
        for value, test in zip(values, tests, strict=True):
            if not self._having(test).records("limit 1"):
                rows = f"the chosen part of {self}" if self.conditions else self
                raise unknown(f"{rows} has no {column}", value, self.values(column))
        return self._having(" or ".join(tests))

    def _narrowed_by_owner(self, column: str, values: Sequence[str]) -> "Selection":
        types = self.types
        for key, mart in _OWNERS.items():
            if key in types and column in (owner := find_table(self.connection, mart)).types:
                return self._having(
                    f"{key} in (select {key} from ({owner._narrowed(column, values).sql}))"
                )
        raise unknown(f"{self} has no column", column, types)

    def _having(self, condition: str) -> "Selection":
        return replace(self, conditions=(*self.conditions, f"({condition})"))


def find_table(connection: DuckDBPyConnection, name: str | None) -> Selection:
    """A mart or result table, named with or without its schema."""
    tables = connection.execute(
        "select table_schema, table_name from information_schema.tables "
        "where table_schema in ('marts', 'results') order by all"
    ).fetchall()
    for schema, table in tables:
        if name in (table, f"{schema}.{table}"):
            return Selection(connection, schema, table)
    names = [f"{schema}.{table}" for schema, table in tables]
    raise missing("a table", names) if name is None else unknown("there is no table", name, names)


def missing(what: str, known: Sequence[str]) -> InputError:
    return InputError(f"name {what}\nThere are: {_listed(known)}")


def unknown(lack: str, name: str, known: Collection[str]) -> InputError:
    return InputError(f'{lack} "{name}"{suggest(name, known)}\nThere are: {_listed(list(known))}')


def _listed(names: Sequence[str]) -> str:
    more = f" and {len(names) - _MOST_LISTED:,} more" if len(names) > _MOST_LISTED else ""
    return (", ".join(names[:_MOST_LISTED]) or "none") + more
