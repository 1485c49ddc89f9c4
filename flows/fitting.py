"""Feeds a study's marts to the models, and stores what they find."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
from duckdb import DuckDBPyConnection

from cbctt.flows.console import say
from cbctt.flows.study import Study
from cbctt.models import regression
from cbctt.warehouse.results import replace_results


def fit_regressions(connection: DuckDBPyConnection, study: Study) -> None:
    def read(sql: str) -> pd.DataFrame:
        return connection.execute(sql, [study.name]).df()

    if study.sampling and study.solving:
        say("fitting the regressions")
    results = regression.fit_regressions(
        read("from marts.networks where study = ?"),
        read(
            "select network_id, feature, value from marts.landscape_features "
            "where network_id in (select network_id from marts.networks where study = ?)"
        ),
        read(
            "select instance_id, feature, value from marts.instance_features "
            "where instance_id in (select instance_id from marts.study_instances where study = ?)"
        ),
        read("from marts.solver_performance where study = ?"),
        read("from marts.baseline_runs where study = ?"),
        study.seed,
    )
    store(connection, study, "regression", results._asdict(), regression.COMMENTS)


def store(
    connection: DuckDBPyConnection,
    study: Study,
    prefix: str,
    frames: Mapping[str, Any],
    comments: Mapping[str, str],
) -> None:
    for name, frame in frames.items():
        replace_results(connection, f"{prefix}_{name}", study.name, frame, comments)
