"""The probe: the few short runs that a prediction is made from, in training and in use alike.

Its budgets are iterations, its seeds fixed and its parameters the defaults, so an instance has one
probe, whatever the study or the machine.
"""

from cbctt.solver.instance import Instance
from cbctt.solver.search.budget import Budget

# Raise this with any change below. It enters the seeds, by which stored runs show their version.
_VERSION = 1
# Past the seeds of any study's runs, so that no probe run is also a run that it predicts.
_FIRST_SEED = 900_000 + 100 * _VERSION

# Two lengths of `anneal` show how fast the cost still falls.
_SHARES = (("anneal", 0.05), ("anneal", 0.45), ("hls", 0.33), ("ils_neutral", 0.17))
_LEAST_WORK, _MOST_WORK = 1_000_000, 33_000_000


def probe_runs(instance: Instance) -> list[tuple[str, Budget, int]]:
    """The algorithm, budget and seed of each run."""
    iterations = _iterations(instance)
    return [
        (algorithm, Budget(max(1, round(share * iterations)), "iterations"), _FIRST_SEED + index)
        for index, (algorithm, share) in enumerate(_SHARES)
    ]


def _iterations(instance: Instance) -> float:
    """Small instances settle soon. Large ones get equal work, in iterations that cost more."""
    placements = instance.lectures * instance.periods * len(instance.rooms)
    work = min(max(placements**2 / 350, _LEAST_WORK), _MOST_WORK)
    work_per_iteration = 1 + instance.lectures / 1_000 + len(instance.curricula) / 300
    return work / work_per_iteration
