"""Finds the prediction models in a workspace, or says what to run to get some."""

from typing import NamedTuple

import duckdb
import pandas as pd
from duckdb import DuckDBPyConnection

from cbctt.flows.probe import probe_version
from cbctt.models.prediction.study import LEAST_INSTANCES
from cbctt.solver.errors import InputError, suggest
from cbctt.warehouse.connection import Say, read_when_free
from cbctt.warehouse.workspace import Workspace

_REMEDY = (
    f"`cbctt run STUDY` fits them, for a study with [solving] and {LEAST_INSTANCES} or more "
    "feasible instances; `cbctt run demo` is one"
)


class StoredModels(NamedTuple):
    """A study's rows of results.prediction_models, _terms and _ranges."""

    study: str
    models: pd.DataFrame
    terms: pd.DataFrame
    ranges: pd.DataFrame


def read_models(workspace: Workspace, study: str | None, say: Say) -> StoredModels:
    """The models of `study`, or of the latest study whose models use the current probe."""
    if not workspace.database.exists():
        raise InputError(f"there are no prediction models in {workspace.root}: {_REMEDY}")
    with read_when_free(workspace, say) as connection:
        is_current = _studies_with_models(connection)
        if study is None:
            study = _latest(is_current, workspace, say)
        elif study not in is_current:
            hint = suggest(study, is_current) or f": {_REMEDY}"
            raise InputError(f'there are no prediction models of a study "{study}"{hint}')
        if not is_current[study]:
            raise InputError(_outdated(study))
        tables = (
            connection.execute(
                f"from results.prediction_{name} where study = ? order by all", [study]
            ).df()
            for name in StoredModels._fields[1:]
        )
        return StoredModels(study, *tables)


def _studies_with_models(connection: DuckDBPyConnection) -> dict[str, bool]:
    """Whether each study's models use the current probe, the latest study first."""
    sql = """
        select study, bool_and(probe_version = ?)
        from results.prediction_models inner join marts.studies using (study)
        group by study
        order by max(started_at) desc
    """
    try:
        return dict(connection.execute(sql, [probe_version()]).fetchall())
    except duckdb.CatalogException:
        return {}


def _latest(is_current: dict[str, bool], workspace: Workspace, say: Say) -> str:
    if not is_current:
        raise InputError(f"there are no prediction models in {workspace.root}: {_REMEDY}")
    latest, *others = sorted(is_current, key=lambda study: not is_current[study])
    for study in others:
        say(f'the study "{study}" has models too' if is_current[study] else _outdated(study))
    return latest


def _outdated(study: str) -> str:
    return (
        f'the models of the study "{study}" were fitted to another version of the probe: '
        "run that study again, which keeps its solver runs"
    )
