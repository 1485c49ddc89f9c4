"""The costs that a short run of `hls` reaches on real instances and on structured ones."""

import argparse
from pathlib import Path

import numpy as np

from cbctt import generate, read_instance, solve
from cbctt.solver.realism.structure import measure_structure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="searched for .ectt files")
    parser.add_argument("--count", type=int, default=152, help="instances to generate")
    parser.add_argument("--iterations", type=int, default=300_000)
    parser.add_argument("--seed", type=int, default=2)
    options = parser.parse_args()
    files = map(read_instance, sorted(options.folder.rglob("*.ectt")))
    real = list({each.instance_id: each for each in files}.values())
    structured = list(generate(real, options.count, seed=options.seed))
    for name, instances in (("real", real), ("structured", structured)):
        costs, standing = [], []
        for instance in instances:
            result = solve(instance, "hls", iterations=options.iterations, seed=options.seed)
            if result.cost is not None:
                students = sum(each.lectures * each.students for each in instance.courses)
                costs.append(result.cost)
                standing.append(measure_structure(instance)["standing_share"] * students)
        print(
            f"{name}: {len(costs)} of {len(instances)} solved, "
            f"quartiles {np.quantile(costs, (0.25, 0.5, 0.75))}, "
            f"cost 0 in {np.equal(costs, 0).mean():.0%}, "
            f"mostly unavoidable room capacity in {(2 * np.array(standing) > costs).mean():.0%}"
        )


if __name__ == "__main__":
    main()
