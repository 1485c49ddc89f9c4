"""Feeds a study's marts to the models, and stores what they find."""

from collections.abc import Mapping
from types import ModuleType
from typing import Any

import pandas as pd
from duckdb import DuckDBPyConnection

from cbctt.flows.console import say
from cbctt.flows.prediction_models import read_features, read_targets
from cbctt.flows.probe import probe_version
from cbctt.flows.study import Study
from cbctt.models import classification, comparison, regression, tuning
from cbctt.models.prediction import schema as prediction
from cbctt.models.prediction.study import fit_predictions
from cbctt.warehouse.results import finish_study, replace_results

_FOREST_SECONDS_PER_REPEAT, _FOREST_SECONDS_PER_ROW = 3.0, 0.001


def model_seconds(study: Study) -> float:
    """Roughly the CPU time of the forests, beside which the regressions cost nothing."""
    if not study.feasibility:
        return 0
    per_repeat = _FOREST_SECONDS_PER_REPEAT + _FOREST_SECONDS_PER_ROW * study.feasibility.generate
    return study.feasibility.repeats * per_repeat


def fit_models(connection: DuckDBPyConnection, study: Study, workers: int) -> None:
    """Replace the study's results. A part that the study lacks leaves its tables with no rows."""
    fit_solver_models(connection, study.name, study.seed)
    _fit_feasibility_models(connection, study, workers)
    finish_study(connection, study.name)


def fit_solver_models(connection: DuckDBPyConnection, study: str, seed: int) -> None:
    """The results that rest on a study's runs, which imports and drops change too."""

    def read(sql: str) -> pd.DataFrame:
        return connection.execute(sql, [study]).df()

    networks = read("from marts.networks where study = ?")
    performance = read("from marts.solver_performance where study = ?")
    if has_both := not (networks.empty or performance.empty):
        say("fitting the regressions")
    results = regression.fit_regressions(
        networks,
        read(
            "select network_id, feature, value from marts.landscape_features "
            "where network_id in (select network_id from marts.networks where study = ?)"
        ),
        read(
            "select instance_id, feature, value from marts.instance_features "
            "where instance_id in (select instance_id from marts.study_instances where study = ?)"
        ),
        performance,
        read("from marts.baseline_runs where study = ?"),
        seed,
    )
    frames = _unless_absent(results._asdict(), has_both)
    _store(connection, study, "regression", frames, regression)
    compared = comparison.compare_solvers(performance)
    _store(connection, study, "comparison", compared._asdict(), comparison)
    marts = ("tuning_trials", "tuning_settings", "tuning_test_runs")
    trials, settings, test_runs = (read(f"from marts.{mart} where study = ?") for mart in marts)
    assessed = tuning.assess_tuning(trials, settings, test_runs, seed)
    _store(connection, study, "tuning", assessed._asdict(), tuning)
    targets, features = read_targets(connection, study), read_features(connection, study)
    predicted = fit_predictions(targets, features, probe_version(), seed)
    _store(connection, study, "prediction", predicted._asdict(), prediction)


def _fit_feasibility_models(connection: DuckDBPyConnection, study: Study, workers: int) -> None:
    instances = connection.execute(
        """
        select * from marts.feasibility
        inner join (select * exclude (origin) from marts.instances) using (instance, instance_id)
        where study = ? and fold is not null
        """,
        [study.name],
    ).df()
    if study.feasibility:
        say("training the feasibility models")
    results = classification.fit_feasibility_models(
        instances[instances["origin"] == "real"],
        instances[instances["origin"] == "artificial"],
        study.seed,
        study.feasibility.repeats if study.feasibility else 1,
        workers,
    )
    frames = _unless_absent(results._asdict(), bool(study.feasibility))
    _store(connection, study.name, "feasibility", frames, classification)


def _unless_absent(frames: Mapping[str, Any], is_wanted: bool) -> dict[str, pd.DataFrame]:
    """Without this, a part that was never asked for would leave notes on why it failed."""
    return {name: frame if is_wanted else frame[:0] for name, frame in frames.items()}


def _store(
    connection: DuckDBPyConnection,
    study: str,
    prefix: str,
    frames: Mapping[str, Any],
    model: ModuleType,
) -> None:
    for name, frame in frames.items():
        replace_results(
            connection, f"{prefix}_{name}", study, frame, model.COMMENTS, model.DESCRIPTIONS[name]
        )
