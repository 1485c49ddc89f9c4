"""The whole `feasibility` study in a new workspace, against its targets.

uv run python benchmarks/feasibility_study.py INSTANCES_FOLDER NEW_WORKSPACE
"""

import sys
from pathlib import Path

from measuring import report, watch

from cbctt.warehouse.query import query
from cbctt.warehouse.workspace import Workspace

MODEL = "protocol = 'nested' and feature_set = 'tightness' and model = 'FP^A'"


def main(instances: Path, root: Path) -> None:
    def value(sql: str) -> float:
        return query(Workspace(root), sql)[1][0][0]

    if root.exists():
        raise SystemExit(f"{root} exists; the study must start from nothing")
    seconds, memory = watch(
        "run", "feasibility", "--instances", instances, "--workspace", root, "--workers", 2
    )
    report("time", seconds / 60, "minutes", seconds < 45 * 60)
    report("peak memory", memory, "GiB", memory < 4)
    unknown = value(
        "select 100 * avg((verdict = 'unknown')::int) from marts.feasibility "
        "where origin = 'artificial'"
    )
    report("unknown", unknown, "%", unknown <= 5)
    slowest = value("select max(cpu_seconds) from marts.feasibility where origin = 'real'")
    report("slowest real verdict", slowest, "s", slowest < 1)
    real = value(f"select balanced_accuracy from results.feasibility_scores where {MODEL}")
    report("balanced accuracy on real instances", real, "", real >= 0.95)
    unsettled = value(
        "select balanced_accuracy from results.feasibility_artificial_scores "
        f"where {MODEL} and tested_on = 'unsettled'"
    )
    report("on artificial ones that counting does not settle", unsettled, "", unsettled >= 0.85)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
