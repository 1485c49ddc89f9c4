"""How well `predict` does on the public instances, beside its targets and baselines.

uv run python benchmarks/prediction.py INSTANCES WORKSPACE [--workers N]

INSTANCES has a folder for each public family. The two studies take about 40 CPU minutes, once.
"""

import argparse
from pathlib import Path

import pandas as pd
from measuring import report

from cbctt import run_study
from cbctt.flows.prediction_models import read_features, read_targets
from cbctt.models.prediction.model import CHOSEN
from cbctt.models.prediction.study import make_dataset
from cbctt.models.prediction.validation import held_out_estimates, score
from cbctt.models.regression.splits import held_out_masks
from cbctt.models.tables import Notes
from cbctt.warehouse.connection import read
from cbctt.warehouse.workspace import Workspace

STUDIES = {
    "competition": """
instances = ["{instances}/itc2007"]
exclude = ["comp01", "comp11"]
solving = {{solvers = ["hls"], runs = 3, seconds = 15}}
""",
    "public": """
instances = ["{instances}"]
solving = {{solvers = ["hls", "anneal"], runs = 1, seconds = 15}}
""",
}

HELD_OUT = """
    from results.prediction_held_out inner join marts.best_known using (instance_id)
    where study = 'public' and protocol = 'families' and feature_set = 'chosen'
"""


def show(title: str, table: pd.DataFrame) -> None:
    print(f"\n{title}\n{table.to_string(float_format='{:.3f}'.format)}")


def scores_by(estimates: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    return estimates.groupby(keys).apply(lambda rows: pd.Series({**score(rows), "rows": len(rows)}))


def competition(workspace: Workspace) -> None:
    """A study scores 50 splits. This takes every split, as the paper does."""
    with read(workspace) as connection:
        frames = read_targets(connection, "competition"), read_features(connection, "competition")
    dataset = make_dataset(*frames, Notes())
    splits = held_out_masks(dataset.instance_ids.tolist(), seed=0)
    scores = scores_by(held_out_estimates(dataset, splits), ["feature_set"])
    show(f"hls on {len(dataset.costs)} distinct instances, {len(splits):,} splits", scores)
    r2 = scores["r2"][CHOSEN]
    report("R² under nested, at least 0.97", r2, "", r2 >= 0.97)


def public(workspace: Workspace) -> None:
    with read(workspace) as connection:
        scores = connection.sql(
            "select * exclude (study, protocol) from results.prediction_scores "
            "where study = 'public' and protocol = 'families' order by all"
        ).df()
        held_out = connection.sql(HELD_OUT).df()
    show("whole families held out", scores.set_index(["solver", "feature_set"]))
    show("by family", scores_by(held_out, ["solver", "family"]))
    show("costs of 20 or more", scores_by(held_out[held_out["actual"] >= 20], ["solver"]))
    show("costs of 0", scores_by(held_out[held_out["actual"] == 0], ["solver"]))
    for row in scores[scores["feature_set"] == CHOSEN].itertuples():
        error, coverage = 100 * row.median_error, 100 * row.coverage
        report(f"{row.solver}: median error, at most 15%", error, "%", error <= 15)
        report(f"{row.solver}: coverage, 85% to 95%", coverage, "%", 85 <= coverage <= 95)


def probe_seconds(workspace: Workspace, study: str) -> None:
    with read(workspace) as connection:
        seconds = connection.execute(
            "select sum(cpu_seconds) from marts.probe_runs where study = ? group by instance_id",
            [study],
        ).df()
    median, most = seconds.median().item(), seconds.max().item()
    report(f"{study}: longest probe (median {median:.2g} s), at most 5", most, "CPU s", most <= 5)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("instances", type=Path)
    parser.add_argument("workspace", type=Path)
    parser.add_argument("--workers", type=int, default=1)
    args = parser.parse_args()
    args.workspace.mkdir(parents=True, exist_ok=True)
    for name, text in STUDIES.items():
        path = args.workspace / f"{name}.toml"
        path.write_text(text.format(instances=args.instances.absolute().as_posix()), "utf-8")
        run_study(path, workspace=args.workspace, workers=args.workers)
    workspace = Workspace(args.workspace)
    competition(workspace)
    public(workspace)
    for name in STUDIES:
        probe_seconds(workspace, name)


if __name__ == "__main__":
    main()
