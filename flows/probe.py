"""The probe: the few short runs that a prediction is made from, in training and in use alike.

Its budgets are iterations, its seeds fixed and its parameters the defaults, so an instance has one
probe, whatever the study or the machine.
"""

from cbctt.solver.instance import Instance
from cbctt.solver.search.algorithms import find_algorithm
from cbctt.solver.search.budget import Budget

# Raise this with any change below. It enters the seeds, by which stored runs show their version.
_VERSION = 1
# Past the seeds of any study's runs, so that no probe run is also a run that it predicts.
_FIRST_SEED = 900_000 + 100 * _VERSION

# Two lengths of `anneal` show how fast the cost still falls.
_SHARES = (("anneal", 0.05), ("anneal", 0.45), ("hls", 0.33), ("ils_neutral", 0.17))
_LEAST_WORK, _MOST_WORK = 1_000_000, 33_000_000
# In placements. The work falls steeply below it, since a study of toy instances should be quick.
_FULL_SIZE = 55_000


def probe_runs(instance: Instance) -> list[tuple[str, Budget, int]]:
    """The algorithm, budget and seed of each run."""
    iterations = _iterations(instance)
    return [
        (algorithm, Budget(max(1, round(share * iterations)), "iterations"), _FIRST_SEED + index)
        for index, (algorithm, share) in enumerate(_SHARES)
    ]


def probe_version() -> str:
    """Each run's algorithm, version and seed, which marts.probe_runs has for the stored probes."""
    return " ".join(
        f"{algorithm}:{find_algorithm(algorithm).version}:{_FIRST_SEED + index}"
        for index, (algorithm, _) in enumerate(_SHARES)
    )


def _iterations(instance: Instance) -> float:
    """All but the smallest instances get equal work, in iterations whose cost grows with size."""
    placements = instance.lectures * instance.periods * len(instance.rooms)
    work = max(_LEAST_WORK, _MOST_WORK * min(1, placements / _FULL_SIZE) ** 4)
    work_per_iteration = 1 + instance.lectures / 1_000 + len(instance.curricula) / 300
    return work / work_per_iteration
