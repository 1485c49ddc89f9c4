"""The features of instances on the scales that the models use, and the sets that they come in."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]

# On the scale ln(cost + 20), 3 points near cost 0 weigh as much as 15% of a high cost.
_COST_OFFSET = 20
# One cost point near cost 0: runs that agree exactly still leave some doubt.
_LEAST_SPREAD = 1 / _COST_OFFSET


def to_log_cost(costs: Floats) -> Floats:
    return np.log(costs + _COST_OFFSET)


def from_log_cost(logs: Floats) -> Floats:
    return np.asarray(np.maximum(np.exp(logs) - _COST_OFFSET, 0))


class Design(NamedTuple):
    """What one regression may use. Columns are those of `Features`."""

    feature_set: str
    anchor: int | None
    """The run whose cost the regression corrects."""
    columns: NDArray[np.intp]


@dataclass(frozen=True)
class Features:
    """A row per instance and a column per feature. An undefined value is NaN."""

    names: Sequence[str]
    kinds: NDArray[np.str_]
    """`instance`, or the kind of the probe's run: `solver` or `sampler`."""
    is_cost: NDArray[np.bool_]
    is_final_cost: NDArray[np.bool_]
    values: Floats

    @classmethod
    def from_rows(cls, rows: pd.DataFrame, instance_ids: list[str]) -> "Features":
        """`rows` has `instance_id`, `feature`, `kind`, `measure` and `value`."""
        columns = rows.drop_duplicates("feature").sort_values("feature")
        names = columns["feature"].tolist()
        values = rows.pivot(index="instance_id", columns="feature", values="value")
        return cls(
            names,
            columns["kind"].to_numpy(str),
            np.array(["cost" in measure for measure in columns["measure"]], bool),
            (columns["measure"] == "cost").to_numpy(bool),
            values.reindex(index=instance_ids, columns=names).to_numpy(float, na_value=np.nan),
        )

    def take(self, rows: NDArray[np.bool_]) -> "Features":
        return replace(self, values=self.values[rows])

    @property
    def has_timetables(self) -> NDArray[np.bool_]:
        """Whether each instance has a probe in which every run found a timetable."""
        costs = self.values[:, self.is_final_cost]
        return np.asarray(np.isfinite(costs).all(axis=1) & self.is_final_cost.any())

    @property
    def spread(self) -> Floats:
        """How far apart the probe's solver runs end. The further, the wider an interval."""
        costs = self.values[:, self.is_final_cost & (self.kinds == "solver")]
        return np.asarray(_LEAST_SPREAD + np.ptp(to_log_cost(costs), axis=1))

    def anchored(self, anchor: int | None) -> tuple[Floats, Floats]:
        """The anchor's log cost, and each feature's logarithm; other costs become ratios to it."""
        logs = np.where(self.is_cost, to_log_cost(self.values), np.log1p(self.values))
        if anchor is None:
            return np.zeros(len(logs)), logs
        base = logs[:, anchor].copy()
        logs -= np.outer(base, self.is_cost)
        logs[:, anchor] = base
        return base, logs

    def designs(self) -> Iterator[Design]:
        instance, solver, sampler = (self.kinds == k for k in ("instance", "solver", "sampler"))
        yield Design("instance_features", None, np.flatnonzero(instance))
        for anchor in np.flatnonzero(self.is_final_cost).tolist():
            itself = np.arange(len(self.names)) == anchor
            sets = {
                "short_run": itself,
                "short_run_landscape": itself | sampler,
                "solver_runs": solver,
                "all": instance | solver | sampler,
            }
            for name, is_used in ({"landscape": sampler} if sampler[anchor] else sets).items():
                yield Design(name, anchor, np.flatnonzero(is_used))
