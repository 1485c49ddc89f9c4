"""Time all regressions of a study of the paper's shape, beside a plain scikit-learn loop.

uv run python benchmarks/regression.py [--instances N]
"""

import argparse
import sys
import time
from itertools import product

import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

from cbctt.models.regression import fit_regressions

TARGET_SECONDS = 20
SAMPLERS = {"ils_neutral": 1.0, "ils_strict": 1.3}
BUDGETS = (5, 10, 20, 30)
SOLVERS = ("hls", "hls_strict", "sa")
LOOP_SPLITS = 300


def synthetic_study(count: int) -> dict[str, pd.DataFrame]:
    """Skewed costs with two outliers, a pair of twins and eight nearly collinear cost features."""
    rng = np.random.default_rng(0)
    of_name = np.append(np.arange(count - 1), 2)
    ids = [f"id{number}" for number in of_name]
    named = pd.DataFrame({"instance": [f"i{row:03}" for row in range(count)], "instance_id": ids})
    hardness = np.append([330, 350], rng.lognormal(4.1, 0.5, count - 3))[of_name]

    def noise(deviation: float) -> np.ndarray:
        return rng.normal(0, deviation, count - 1)[of_name]

    def long(key: str, keys: list[str], values: dict[str, np.ndarray]) -> pd.DataFrame:
        return pd.DataFrame({key: keys} | values).melt(key, var_name="feature")

    instance = {"curricula": 50 + 0.3 * hardness + noise(8)}
    instance |= {f"count_{number}": 100 + noise(20).round() for number in range(29)}
    networks, landscapes = [], []
    for (sampler, gap), budget in product(SAMPLERS.items(), BUDGETS):
        level = hardness * (1 + gap / np.sqrt(budget)) + 40 + noise(15)
        spread = 0.2 * level + noise(4)
        offsets = {"mean_cost": 0.1, "group_a_mean_cost": -1.5, "group_b_mean_cost": -0.2}
        offsets |= {f"cost_p{rank}": (rank - 50) / 30 for rank in (10, 25, 50, 75, 90)}
        values = {name: level + offset * spread + noise(1) for name, offset in offsets.items()}
        # These lie near the threshold, so that the selection differs from split to split.
        values |= {f"borderline_{number}": hardness + noise(45) for number in range(4)}
        values |= {f"constant_{number}": np.ones(count) for number in range(20)}
        values |= {f"degree_{number}": np.abs(noise(3)).round() for number in range(98)}
        keys = [f"{instance_id}-{sampler}-{budget}" for instance_id in ids]
        landscapes.append(long("network_id", keys, values))
        networks.append(
            named.assign(
                network_id=keys, sampler=sampler, budget=budget, sampling_cpu_seconds=100 * budget
            )
        )
    performance = [named.assign(solver=name, mean_cost=hardness + noise(4)) for name in SOLVERS]
    baselines = [
        named.assign(solver=name, budget=budget, cost=1.3 * hardness + noise(9), cpu_seconds=budget)
        for name, budget in product(SOLVERS, BUDGETS)
    ]
    return {
        "networks": pd.concat(networks).assign(budget_unit="seconds", plateaus=5000),
        "landscape_features": pd.concat(landscapes),
        "instance_features": long("instance_id", ids, instance),
        "performance": pd.concat(performance).assign(
            runs=100, feasible_runs=100, mean_cpu_seconds=300
        ),
        "baselines": pd.concat(baselines).assign(budget_unit="seconds"),
    }


def loop_seconds_per_split(count: int, features: int) -> float:
    """Scaling, fitting and predicting alone: the loop is spared the selection."""
    rng = np.random.default_rng(0)
    x, y = rng.normal(size=(count, features)), rng.normal(size=count)
    start = time.process_time()
    for _ in range(LOOP_SPLITS):
        test, train = np.split(rng.permutation(count), [round(count / 5)])
        make_pipeline(StandardScaler(), LinearRegression()).fit(x[train], y[train]).predict(x[test])
    return (time.process_time() - start) / LOOP_SPLITS


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--instances", type=int, default=19)
    count = parser.parse_args().instances
    study = synthetic_study(count)
    with threadpool_limits(1):
        start = time.process_time()
        scores, features, _, _ = fit_regressions(**study, seed=0)
        seconds = time.process_time() - start
        selected = features.query("feature_set == 'selected' and protocol == 'paper'")
        widths = selected.groupby(["sampler", "budget", "solver"]).size()
        per_split = loop_seconds_per_split(count, round(widths.mean()))
    models = scores[~scores["is_baseline"]]
    fits = models["splits"].sum()
    print(f"{len(models) // 2} models × 2 protocols on {count} instances: {fits:,} fits")
    print(f"features selected: {widths.min()} to {widths.max()}")
    print(f"cbctt, baselines included: {seconds:.1f} CPU s")
    print(f"scikit-learn loop, from {LOOP_SPLITS} splits: {per_split * fits:.0f} CPU s")
    if count != parser.get_default("instances"):
        return 0
    is_met = seconds < TARGET_SECONDS
    print(f"target, under {TARGET_SECONDS} s on one core: {'met' if is_met else 'MISSED'}")
    return 0 if is_met else 1


if __name__ == "__main__":
    sys.exit(main())
