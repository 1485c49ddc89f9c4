import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from cbctt.models.classification import FOLDS, NO_FOLD, assign_folds

VERDICTS = ["feasible", "infeasible", "unknown"]


def instances(ids):
    rows = [(f"id{number}", VERDICTS[number % 3]) for number in ids]
    return pd.DataFrame(rows, columns=["instance_id", "verdict"]).rename(lambda row: 2 * row)


@given(st.lists(st.integers(0, 20)), st.integers(0, 9))
def test_folds_are_even_keep_twins_together_and_leave_each_generator_two(ids, seed):
    real = instances(ids)
    folds = assign_folds(real, seed)
    pd.testing.assert_series_equal(assign_folds(real[::-1], seed)[::-1], folds)
    distinct = real.assign(fold=folds).drop_duplicates()
    assert len(distinct) == len(set(ids))
    assert (distinct["fold"] == NO_FOLD).sum() == (len(distinct) if len(distinct) < 3 else 0)
    for fold in range(FOLDS):
        assert (distinct["fold"] != fold).sum() >= min(2, len(distinct))
    for rows in (distinct, *(rows for _, rows in distinct.groupby("verdict"))):
        sizes = [(rows["fold"] == fold).sum() for fold in range(FOLDS)]
        assert max(sizes) - min(sizes) <= 1


def test_the_seed_changes_the_folds():
    real = instances(range(30))
    assert not assign_folds(real, 0).equals(assign_folds(real, 1))
