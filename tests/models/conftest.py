from functools import partial

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import RandomForestClassifier

from cbctt.models.classification import PAPER_FEATURES, TIGHTNESS_FEATURES, assign_folds, forests


def _instances(origin, feasible, infeasible, rng):
    """Size hints at the verdict, and `max_curriculum_load` tells it wherever counting does."""
    count = feasible + infeasible
    is_infeasible = np.arange(count) < infeasible
    is_settled = is_infeasible & ((np.arange(count) % 4 > 0) | (origin == "real"))
    size = rng.normal(1.0 * is_infeasible, 1)
    frame = pd.DataFrame(
        {name: (50 * np.exp(rng.normal(size, 1) / 3)).round() for name in PAPER_FEATURES}
        | {name: rng.uniform(0.3, 0.9, count) for name in TIGHTNESS_FEATURES}
    )
    frame["max_curriculum_load"] += is_settled
    return frame.assign(
        instance=[f"{origin}{row}" for row in range(count)],
        instance_id=[f"id-{origin}{row}" for row in range(count)],
        verdict=np.where(is_infeasible, "infeasible", "feasible"),
        is_settled_by_counting=is_settled,
    )


@pytest.fixture(scope="session")
def make_instances():
    """Real and artificial instances, from the feasible and infeasible counts of each."""

    def make(real=(15, 3), artificial=(150, 150)):
        rng = np.random.default_rng(0)
        real = _instances("real", *real, rng)
        artificial = _instances("artificial", *artificial, rng)
        return real.assign(fold=assign_folds(real, 0)), artificial.assign(fold=artificial.index % 3)

    return make


@pytest.fixture(scope="module")
def small_forests():
    """A forest costs by its trees, and what is trained on which instances does not need many."""
    with pytest.MonkeyPatch.context() as patch:
        small = partial(RandomForestClassifier, n_estimators=5)
        patch.setattr(forests, "RandomForestClassifier", small)
        yield
