import numpy as np
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from cbctt.models.regression import cross_validation
from cbctt.models.regression.cross_validation import Selection, cross_validate
from cbctt.models.regression.least_squares import fit_stack
from cbctt.models.regression.splits import held_out_masks


@pytest.mark.parametrize("features", [1, 3, 11, 12, 20])
@pytest.mark.parametrize("spread", [1, 1e-2, 1e-4, 1e-5, 1e-6, 1e-8, 0])
def test_a_fit_equals_scikit_learn_on_either_side_of_its_cutoff(features, spread):
    rng = np.random.default_rng(features)
    common = rng.normal(size=(4, 1, 16))
    x = (5 + common + spread * rng.normal(size=(4, features, 16))) * rng.lognormal(
        0, 3, (4, features, 1)
    )
    x[0, 0, :12] = 0.1
    y = common[:, 0, :12] + rng.normal(0, 0.1, (4, 12))
    coefficients, intercepts = fit_stack(x[:, :, :12], y)
    for fit in range(4):
        train, test = x[fit, :, :12].T, x[fit, :, 12:].T
        expected = make_pipeline(StandardScaler(), LinearRegression()).fit(train, y[fit])
        predicted = test @ coefficients[fit] + intercepts[fit]
        # A singular value just above the cutoff magnifies rounding error by up to 1e12.
        assert predicted == pytest.approx(expected.predict(test), rel=1e-4, abs=1e-6)


@pytest.fixture
def data():
    rng = np.random.default_rng(0)
    y = rng.lognormal(4, 0.6, 12)
    return y[:, None] + rng.normal(size=(12, 8)) * np.linspace(3, 40, 8), y


@pytest.mark.parametrize(
    ("selection", "leaks"), [(Selection.IN_EACH_SPLIT, False), (Selection.BEFORE_SPLITTING, True)]
)
def test_only_selection_before_splitting_sees_held_out_rows(data, selection, leaks):
    x, y = data
    masks = held_out_masks(range(12), 0)
    masks = masks[masks[:, 0]]
    before = cross_validate(x, y, masks, selection)
    x[0], y[0] = 1e9 * (-1) ** np.arange(8), 1e9
    after = cross_validate(x, y, masks, selection)
    others = before.held_out != 0
    assert np.allclose(before.predicted[others], after.predicted[others], rtol=1e-9) != leaks
    assert (before.selected_share == after.selected_share).all() != leaks


def test_batches_do_not_change_the_result(data, monkeypatch):
    masks = held_out_masks(range(12), 0)
    whole = cross_validate(*data, masks, Selection.IN_EACH_SPLIT)
    monkeypatch.setattr(cross_validation, "_BATCH_VALUES", 700)
    batched = cross_validate(*data, masks, Selection.IN_EACH_SPLIT)
    assert batched.predicted == pytest.approx(whole.predicted)
    assert batched.selected_share == pytest.approx(whole.selected_share)


def test_a_training_set_with_a_constant_target_predicts_that_constant(data):
    y = np.array([50.0] + [0.1] * 11)
    result = cross_validate(data[0], y, held_out_masks(range(12), 0), Selection.IN_EACH_SPLIT)
    assert result.predicted[(result.held_out == 0).any(axis=1)] == pytest.approx(0.1)
