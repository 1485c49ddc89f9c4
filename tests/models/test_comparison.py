import numpy as np
import pandas as pd
import pytest

from cbctt.models.comparison import compare_solvers, holm


def performance(**costs):
    """A cost for each instance; None where the solver fails."""
    rows = pd.DataFrame(
        {"instance_id": i, "solver": solver, "mean_cost": cost}
        for solver, each in costs.items()
        for i, cost in enumerate(each)
    )
    rows["feasibility_rate"] = rows["mean_cost"].notna().astype(float)
    rows["rank"] = rows.groupby("instance_id")["mean_cost"].rank("min", na_option="bottom")
    return rows


def test_a_hand_worked_case_with_a_twin():
    rows = performance(a=[1, 1, 1, 1, 1, 1], b=[2, 3, 4, 5, 6, 7], c=[9, 9, 9, 9, 9, None])
    ranks, tests = compare_solvers(pd.concat([rows, rows[rows["instance_id"] == 0]]))
    assert ranks.to_numpy().tolist() == [["a", 6, 1], ["b", 6, 2], ["c", 6, 3]]
    # Full agreement gives n(k - 1) = 12 on two degrees of freedom; six wins have p = 2 / 2^6.
    assert tests["statistic"].tolist() == [12, 0, 0, 0]
    assert tests["p_value"].tolist() == pytest.approx([np.exp(-6), 1 / 32, 1 / 32, 1 / 32])
    assert tests["adjusted_p_value"].tolist()[1:] == pytest.approx([3 / 32] * 3)
    assert tests["effect_size"].tolist() == [1, 1, 1, 1]


def test_a_failure_outweighs_any_cost_and_ties_are_left_out():
    [pair] = compare_solvers(
        performance(a=[0, 0, None, 5, None], b=[10, 1000, 3, 5, None])
    ).tests.to_dict("records")
    assert (pair["wins"], pair["ties"], pair["losses"]) == (2, 2, 1)
    assert (pair["statistic"], pair["effect_size"]) == (3, 0)


def test_equal_solvers_do_not_differ():
    tests = compare_solvers(performance(a=[1, 2], b=[1, 2], c=[1, 2])).tests
    assert (tests["p_value"].tolist(), tests["effect_size"].tolist()) == ([1] * 4, [0] * 4)


@pytest.mark.parametrize("rows", [performance(a=[1, 2]), performance(a=[1])[:0]])
def test_there_is_nothing_to_compare(rows):
    assert all(frame.empty for frame in compare_solvers(rows))


def test_holm_steps_down_and_never_falls():
    corrected = holm(np.array([0.04, 0.01, 0.6, 0.035, 0.9]))
    assert corrected == pytest.approx([0.14, 0.05, 1, 0.14, 1])
