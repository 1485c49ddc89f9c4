import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier

from cbctt.models.classification import PAPER_FEATURES, train_selector


def test_the_selector_picks_the_instances_on_which_the_real_rule_holds(make_instances):
    real, artificial = (f.drop(columns=["fold", "room_occupancy"]) for f in make_instances())
    features = list(PAPER_FEATURES)
    # Large real instances are infeasible. So are artificial ones of size 90, but not of size 200.
    real[features] = np.where(real[["verdict"]] == "infeasible", 90.0, np.full((1, 10), 10.0))
    sizes = np.where(artificial["verdict"] == "infeasible", 90, np.resize([10, 200], 300))
    artificial[features] = sizes[:, None] * np.ones(10)
    selector = train_selector(real, artificial, seed=0)
    assert (selector.picks(artificial[features[::-1]]) == (sizes != 200)).all()
    assert selector.picks(artificial[:0]).shape == (0,)
    settings = selector.forest.classifier.get_params() | {"random_state": None}
    assert settings == RandomForestClassifier().get_params()


@pytest.mark.parametrize(
    ("real", "artificial", "message"),
    [
        ((20, 1), (50, 50), "real instances, 20 are feasible and 1 is infeasible.*Add real"),
        ((20, 3), (1, 1), "not selected.*Label more artificial"),
    ],
)
def test_it_says_why_it_cannot_be_trained(make_instances, real, artificial, message):
    with pytest.raises(ValueError, match=message):
        train_selector(*make_instances(real, artificial), seed=0)
