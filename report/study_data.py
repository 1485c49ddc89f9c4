"""What the report knows of a study."""

import json
from dataclasses import dataclass, field
from datetime import datetime

import pandas as pd


def _no_rows() -> pd.DataFrame:
    return pd.DataFrame()


def _names(column: str, mart: pd.DataFrame, results: pd.DataFrame) -> list[str]:
    """The results of an unfinished study are older than its marts, and may have other names."""
    return sorted({*mart.get(column, ()), *results.get(column, ())})


@dataclass(frozen=True, kw_only=True)
class StudyData:
    """A row of `marts.studies`, and the study's rows of other tables.

    A frame without rows may also lack its columns.
    """

    study: str
    seed: int | None = None
    planned_runs: int = 0
    finished_runs: int = 0
    planned_checks: int = 0
    finished_checks: int = 0
    finished_at: datetime | None = None
    definition: str = "{}"

    instances: pd.DataFrame = field(default_factory=_no_rows)
    """`study_instances`, with the columns of `best_known`."""
    networks: pd.DataFrame = field(default_factory=_no_rows)
    """Each has a `network` number, by which its nodes and edges name it."""
    fitness_nodes: pd.DataFrame = field(default_factory=_no_rows)
    """In order of cost."""
    fitness_edges: pd.DataFrame = field(default_factory=_no_rows)
    """The edges to draw, which may be fewer than a network has."""
    solver_performance: pd.DataFrame = field(default_factory=_no_rows)
    solver_budgets: pd.DataFrame = field(default_factory=_no_rows)
    """Each solver's distinct budgets."""
    cost_over_time: pd.DataFrame = field(default_factory=_no_rows)
    """Quartiles of the best cost over an instance's and solver's runs, in order of time."""
    published_results: pd.DataFrame = field(default_factory=_no_rows)
    feasibility: pd.DataFrame = field(default_factory=_no_rows)
    """With each instance's loads."""
    tuning_trials: pd.DataFrame = field(default_factory=_no_rows)
    tuning_best_settings: pd.DataFrame = field(default_factory=_no_rows)
    tuning_test: pd.DataFrame = field(default_factory=_no_rows)
    """By arm and instance, the mean `gain` over the default and its `margin` of error."""

    comparison_ranks: pd.DataFrame = field(default_factory=_no_rows)
    comparison_tests: pd.DataFrame = field(default_factory=_no_rows)
    regression_scores: pd.DataFrame = field(default_factory=_no_rows)
    regression_features: pd.DataFrame = field(default_factory=_no_rows)
    regression_predictions: pd.DataFrame = field(default_factory=_no_rows)
    regression_notes: pd.DataFrame = field(default_factory=_no_rows)
    feasibility_scores: pd.DataFrame = field(default_factory=_no_rows)
    feasibility_artificial_scores: pd.DataFrame = field(default_factory=_no_rows)
    feasibility_comparisons: pd.DataFrame = field(default_factory=_no_rows)
    feasibility_pca: pd.DataFrame = field(default_factory=_no_rows)
    feasibility_pca_loadings: pd.DataFrame = field(default_factory=_no_rows)
    feasibility_distributions: pd.DataFrame = field(default_factory=_no_rows)
    feasibility_tests: pd.DataFrame = field(default_factory=_no_rows)
    feasibility_notes: pd.DataFrame = field(default_factory=_no_rows)
    tuning_gains: pd.DataFrame = field(default_factory=_no_rows)
    tuning_pairs: pd.DataFrame = field(default_factory=_no_rows)
    tuning_importance: pd.DataFrame = field(default_factory=_no_rows)

    @property
    def solvers(self) -> list[str]:
        """A solver's place here gives it the same colour in every figure."""
        return _names("solver", self.solver_performance, self.regression_scores)

    @property
    def samplers(self) -> list[str]:
        return _names("sampler", self.networks, self.regression_scores)

    @property
    def public_names(self) -> list[str]:
        """One for each of the study's instances that is public. Twins have the same."""
        return [] if self.instances.empty else list(self.instances["public_name"].dropna())

    @property
    def is_synthetic(self) -> bool:
        definition = json.loads(self.definition) or {}  # A study of imports has none.
        return "synthetic" in definition.get("instances", ())
