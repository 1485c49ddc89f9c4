"""Which runs a study needs, and which of them are missing."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

import cpuinfo

from cbctt.flows.study import MAX_RUNS, Study
from cbctt.solver.instance import Instance
from cbctt.solver.search.algorithms import Algorithm, find_algorithm
from cbctt.solver.search.budget import Budget
from cbctt.solver.search.parameters import Parameters
from cbctt.warehouse.inventory import KnownRun
from cbctt.warehouse.landing import StudyRun

_SEEDS_PER_STUDY = 10 * MAX_RUNS
_BASELINE_INDEX = _SEEDS_PER_STUDY - 1


@dataclass(frozen=True)
class Run:
    instance: Instance
    algorithm: Algorithm
    parameters: Parameters
    budget: Budget
    seed: int

    @cached_property
    def series_id(self) -> str:
        """The key without the budget's amount. Runs of a series differ only in where they stop."""
        return hash_key(
            self.instance.instance_id,
            self.algorithm.name,
            self.algorithm.version,
            _changed_settings(self.algorithm, self.parameters),
            self.seed,
            cpu_model() if self.budget.unit == "seconds" else None,
        )

    @cached_property
    def run_id(self) -> str:
        return hash_key(self.series_id, float(self.budget.amount))


class Plan(NamedTuple):
    members: list[StudyRun]
    missing: list[Run]


def plan_runs(study: Study, instances: Iterable[Instance], known: Iterable[KnownRun]) -> Plan:
    """Twins share runs, and a sampler run that exists serves any budget up to its own."""
    series = defaultdict(list)
    for each in sorted(known, key=lambda each: each.budget):
        series[each.series_id].append(each)
    plan = Plan([], [])
    for instance in {instance.instance_id: instance for instance in instances}.values():
        for role, name, budget, index in _wanted(study):
            seed = study.seed * _SEEDS_PER_STUDY + index
            run = Run(instance, find_algorithm(name), study.parameters, budget, seed)
            serving = [
                each
                for each in series[run.series_id]
                if each.run_id == run.run_id or (role == "sampler" and each.budget > budget.amount)
            ]
            if not serving:
                plan.missing.append(run)
            run_id = serving[0].run_id if serving else run.run_id
            plan.members.append(
                StudyRun(instance.instance_id, run_id, role, index, budget.amount, budget.unit)
            )
    return plan


def hash_key(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:20]


@cache
def cpu_model() -> str:
    return str(cpuinfo.get_cpu_info().get("brand_raw", "unknown"))


def _wanted(study: Study) -> Iterator[tuple[str, str, Budget, int]]:
    """Role, algorithm, budget and index of each run on one instance."""
    sampling, solving = study.sampling, study.solving
    if sampling:
        for sampler in sampling.samplers:
            yield from (("sampler", sampler, sampling.budgets[-1], i) for i in range(sampling.runs))
    if solving:
        for solver in solving.solvers:
            yield from (("solver", solver, solving.budget, i) for i in range(solving.runs))
            for budget in sampling.budgets if sampling else []:
                yield "baseline", solver, budget, _BASELINE_INDEX


@cache
def _changed_settings(algorithm: Algorithm, parameters: Parameters) -> list[tuple[str, str, float]]:
    """Defaults belong to the algorithm's version, so a new setting leaves old keys as they are."""
    defaults = algorithm.settings(Parameters())
    return sorted(
        (part, name, float(value))
        for part, settings in algorithm.settings(parameters).items()
        for name, value in settings.items()
        if value != defaults[part][name]
    )
