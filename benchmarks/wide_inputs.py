"""The folder in which wide.py runs everything at one size."""

import json
import pickle
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd
from made_up_instances import Shape, make_university
from measuring import COMMAND, Measurement, measure

from cbctt import write_instance, write_timetable

STUDY = """
instances = ["{instances}"]

[sampling]
samplers = ["ils_neutral"]
runs = 1
iterations = 200_000

[solving]
solvers = ["anneal"]
runs = 1
iterations = 200_000

[feasibility]
generate = {generate}
seconds = 0.2
repeats = 1

[parameters.hill_climbing]
max_idle = 500
"""


class Inputs:
    """Instances in `term/`, at least two. The first is `one`, with a timetable and a trace."""

    def __init__(self, folder: Path, shape: Shape, instances: int, seed: int) -> None:
        self.folder, self.shape, self.instances = folder, shape, instances
        (folder / "term").mkdir(parents=True)
        made = []
        for index in reversed(range(max(2, instances))):
            name = f"other{index}" if index else "one"
            instance, timetable = make_university(name, shape, 100 * seed + index)
            write_instance(instance, folder / "term" / f"{name}.ectt")
            made.insert(0, instance)
        write_timetable(timetable, folder / "one.sol")
        (folder / "one.pickle").write_bytes(pickle.dumps((made[0], timetable, made[1])))
        self.plateaus = 25 * shape.lectures
        costs = np.random.default_rng(seed).binomial(shape.lectures, 0.5, self.plateaus)
        trace = {"instance": "one", "run": np.arange(self.plateaus) % 10, "cost": costs}
        pd.DataFrame(trace).to_csv(folder / "trace.csv", index=False)
        sources, generate = ("term", 90) if instances > 1 else ("term/one.ectt", 0)
        (folder / "wide.toml").write_text(STUDY.format(instances=sources, generate=generate))

    def run(self, *arguments: object, **environment: str) -> Measurement:
        return measure([COMMAND, *arguments], self.folder, **environment)

    @cached_property
    def study(self) -> tuple[Measurement, dict[str, float]]:
        """The first `cbctt run`, and the seconds of each dbt model and test in it."""
        run = self.run("run", "wide.toml")
        results = json.loads((self.folder / ".cbctt/dbt/write/run_results.json").read_bytes())
        return run, {node["unique_id"]: node["execution_time"] for node in results["results"]}
