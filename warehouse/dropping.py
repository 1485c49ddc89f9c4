"""Delete studies, instances and runs from the raw schema, and the results that rest on them."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, TypeAlias

from duckdb import DuckDBPyConnection

from cbctt.warehouse.errors import NotStoredError
from cbctt.warehouse.landing import IMPORTS_ONLY
from cbctt.warehouse.quoting import identifier
from cbctt.warehouse.results import STUDY_COMMENT

Kind: TypeAlias = Literal["study", "instance", "solver", "run"]

# For each kind, the names by which it is known and the keys that they stand for.
_NAMES: dict[Kind, str] = {
    "study": "select study, study from raw.studies",
    "instance": """
        select instance, instance_id from raw.instance_names
        union select instance_id, instance_id from raw.instances
    """,
    "solver": "select algorithm, run_id from raw.runs",
    "run": "select run_id, run_id from raw.runs",
}


class Dropped(NamedTuple):
    runs: int
    studies: dict[str, int]
    """The seed of each study that remains, and has lost something."""


def drop(connection: DuckDBPyConnection, kind: Kind, names: Sequence[str]) -> Dropped:
    """A study's runs stay, since others may share them. So do those of a name with a twin."""
    found = connection.execute(
        f"from ({_NAMES[kind]}) as known (name, key) where name in (select unnest($1))",
        [list(names)],
    ).fetchall()
    if unknown := sorted(set(names) - {name for name, _ in found}):
        raise NotStoredError(f'there is no {kind} "{unknown[0]}", so nothing is dropped')
    keys = [key for _, key in found]
    if kind == "study":
        connection.execute("delete from raw.studies where study in (select unnest($1))", [keys])
        _drop_results(connection, keys)
        return Dropped(0, {})
    return (
        _drop_instances(connection, names) if kind == "instance" else _drop_runs(connection, keys)
    )


def _drop_instances(connection: DuckDBPyConnection, names: Sequence[str]) -> Dropped:
    is_named = "(list_contains($1, {0}.instance) or list_contains($1, {0}.instance_id))"
    named = [list(names)]
    gone = connection.execute(
        f"delete from raw.instance_names as n where {is_named.format('n')} returning instance_id",
        named,
    ).fetchall()
    kept = connection.execute("select instance_id from raw.instance_names").fetchall()
    ids = [list({*names, *(id_ for (id_,) in set(gone) - set(kept))})]
    studies = dict(
        connection.execute(
            f"select study, seed from raw.studies, unnest(instances) as listed (member) "
            f"where {is_named.format('member')}",
            named,
        ).fetchall()
    )
    connection.execute(
        f"""
        update raw.studies set
            checks = list_filter(checks, lambda c: c.instance not in [
                i.instance for i in instances if {is_named.format("i")}
            ]),
            instances = list_filter(instances, lambda i: not {is_named.format("i")}),
            runs = list_filter(runs, lambda r: not list_contains($2, r.instance_id))
        """,
        named + ids,
    )
    of_them = "where instance_id in (select unnest($1))"
    runs = connection.execute(f"select run_id from raw.runs {of_them}", ids).fetchall()
    for table in ("instances", "verdicts"):
        connection.execute(f"delete from raw.{table} {of_them}", ids)
    _drop_results(connection, list(studies))
    _reopen(connection, list(studies))
    return Dropped(_drop_runs(connection, [run_id for (run_id,) in runs]).runs, studies)


def _drop_runs(connection: DuckDBPyConnection, run_ids: list[str]) -> Dropped:
    is_dropped = "run_id in (select unnest($1::varchar[]))"
    studies = dict(
        connection.execute(
            "select distinct study, seed from raw.studies, unnest(runs) as listed (member) "
            f"where member.{is_dropped}",
            [run_ids],
        ).fetchall()
    )
    for table in ("plateaus", "runs"):
        connection.execute(f"delete from raw.{table} where {is_dropped}", [run_ids])
    # A study computes its own runs again. Nothing would bring back an imported one.
    kept = "list_filter(runs, lambda r: r.imported_as is null or not list_contains($1, r.run_id))"
    connection.execute(
        f"""
        update raw.studies set
            runs = {kept},
            budgets = list_filter(budgets, lambda b:
                list_contains([k.imported_as for k in {kept}], b.sampler)
                or not list_contains([k.imported_as for k in runs], b.sampler)
            )
        """,
        [run_ids],
    )
    _reopen(connection, list(studies))
    return Dropped(len(set(run_ids)), studies)


def _reopen(connection: DuckDBPyConnection, studies: list[str]) -> None:
    connection.execute(
        "update raw.studies set finished_at = null "
        "where study in (select unnest($1::varchar[])) and definition <> $2",
        [studies, IMPORTS_ONLY],
    )


def _drop_results(connection: DuckDBPyConnection, studies: list[str]) -> None:
    # The comment tells our tables from any that a user keeps in this schema.
    tables = connection.execute(
        "select table_name from duckdb_columns() "
        "where schema_name = 'results' and column_name = 'study' and comment = $1",
        [STUDY_COMMENT],
    ).fetchall()
    for (table,) in tables:
        connection.execute(
            f"delete from results.{identifier(table)} where list_contains($1::varchar[], study)",
            [studies],
        )
