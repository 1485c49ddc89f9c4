import numpy as np
import pandas as pd
import pytest

from cbctt.models.classification import FEATURE_SETS, PAPER_FEATURES, fit_feasibility_models
from cbctt.models.classification.forests import Trainer
from cbctt.models.classification.instances import ALL_FEATURES, labelled, stack_instances
from cbctt.models.classification.pipeline import run_repeat
from cbctt.models.tables import Notes

pytestmark = pytest.mark.usefixtures("small_forests")


def one_repeat(real, artificial, feature_set="paper"):
    known = labelled(stack_instances(real, artificial, ALL_FEATURES, Notes(), ["fold"]))
    trainer = Trainer(known, FEATURE_SETS[feature_set], seed=1, repeat=0)
    parts = run_repeat(trainer, known["fold"].to_numpy())
    return known, {(part.protocol, part.division): part for part in parts}


def training_sets(real, artificial, division):
    known, parts = one_repeat(real, artificial, "tightness")
    return {
        model: known.iloc[trial.training].to_numpy().tolist()
        for model, trial in parts[division].trials.items()
    }


@pytest.fixture(scope="module")
def inputs(make_instances):
    return make_instances((12, 6))


@pytest.fixture(scope="module")
def before(inputs, small_forests):
    return fit_feasibility_models(*inputs, seed=1, repeats=2)


@pytest.mark.parametrize(
    "change",
    [
        {"verdict": "feasible"},
        {"verdict": "unknown"},
        dict.fromkeys(ALL_FEATURES, 0.0) | {"instance_id": "another"},
    ],
    ids=["label", "no label", "features"],
)
def test_nested_leaks_nothing_of_a_held_out_instance_and_paper_does(inputs, before, change):
    real, artificial = inputs
    row = real.query("fold == 0 and verdict == 'infeasible'").index[0]
    changed = real.copy()
    changed.loc[row, list(change)] = list(change.values())
    after = fit_feasibility_models(changed, artificial, seed=1, repeats=2)

    def of_the_fold(result, protocol):
        rows = result.predictions.query("protocol == @protocol")
        # Fold 0's models are also tested on the artificial instances of fold 1.
        is_next = (rows["origin"] == "artificial") & (rows["model"] != "Selector")
        rows = rows[rows["fold"] == is_next.astype(int)]
        rows = rows[rows["instance"] != real["instance"][row]]
        selection = result.selection.query("protocol == @protocol and fold == 0")
        return pd.concat([rows, selection], ignore_index=True)

    assert of_the_fold(before, "nested")["model"].nunique() == 8
    for protocol, division, leaks in (("nested", "fold 0", False), ("paper", "all", True)):
        assert of_the_fold(before, protocol).equals(of_the_fold(after, protocol)) != leaks
        sets = [training_sets(frame, artificial, (protocol, division)) for frame in (real, changed)]
        assert (sets[0] == sets[1]) != leaks


@pytest.mark.parametrize("fold", range(3))
def test_a_fold_trains_on_its_own_artificial_and_the_others_real_instances(inputs, fold):
    known, parts = one_repeat(*inputs)
    for model, trial in parts["nested", f"fold {fold}"].trials.items():
        training, tested = known.iloc[trial.training], known.iloc[trial.tested]
        assert not set(trial.training) & set(trial.tested)
        assert ((training["origin"] == "real") == (model == "FP^R")).all()
        assert ((training["fold"] == fold) == (model != "FP^R")).all()
        assert (tested["fold"][tested["origin"] == "real"] == fold).all()


def test_each_model_learns_from_a_balanced_part_of_what_the_step_before_chose(inputs):
    known, parts = one_repeat(*inputs)
    part = parts["nested", "fold 0"]
    trials, (rows, is_selected) = part.trials, part.selected
    is_feasible = (known["verdict"] == "feasible").to_numpy()
    trainer = Trainer(known, PAPER_FEATURES, seed=1, repeat=0)
    real_model = trainer.fit_feasibility(trials["FP^R"].training, "").classifier
    assert (is_selected == (real_model.predict(trainer.x[rows]) == is_feasible[rows])).all()

    selected, picked = rows[is_selected], part.picked.rows[part.picked.is_chosen]
    assert np.isin(trials["Selector"].training, selected).mean() == 0.5
    assert set(part.picked.rows) == set(rows) - set(trials["Selector"].training)
    for model, pool in (("FP^A", rows), ("FP^AC", selected), ("FP^AS", picked)):
        training = trials[model].training
        assert set(training) <= set(pool)
        assert is_feasible[training].mean() == 0.5
        assert len(training) == 2 * np.bincount(is_feasible[pool]).min()
        if model != "FP^A":
            assert not set(trials[f"{model} random"].training) <= set(pool)


def test_leave_one_out_never_trains_on_the_one_and_shares_equal_fits(make_instances):
    _, parts = one_repeat(*make_instances((40, 3), (0, 0)))
    trials = [p.trials["FP^R leave-one-out"] for p in parts.values() if "row" in p.division]
    assert sorted(trial.tested.item() for trial in trials) == list(range(43))
    assert all(trial.tested.item() not in trial.training for trial in trials)
    assert len({id(trial.training) for trial in trials}) <= 7
