"""Which runs a study needs, and which of them are missing."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple, TypeAlias

import cpuinfo

from cbctt.flows.probe import probe_runs
from cbctt.flows.study import MAX_RUNS, Study
from cbctt.solver.instance import Instance
from cbctt.solver.outside import OutsideSolver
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
    algorithm: Algorithm | OutsideSolver
    parameters: Parameters
    budget: Budget
    seed: int
    cpu_model: str | None = None
    """The processor that a budget in seconds is meant for."""

    @cached_property
    def series_id(self) -> str:
        """The key without the budget's amount. Runs of a series differ only in where they stop."""
        return hash_key(
            self.instance.instance_id,
            self.algorithm.name,
            self.algorithm.version,
            _changed_settings(self.algorithm, self.parameters),
            self.seed,
            self.cpu_model,
        )

    @cached_property
    def run_id(self) -> str:
        return hash_key(self.series_id, float(self.budget.amount))


class Plan(NamedTuple):
    members: list[StudyRun]
    missing: list[Run]


_Wanted: TypeAlias = tuple[str, int, Run]
"""A run with its role and index."""


@cache
def cpu_model() -> str:
    return str(cpuinfo.get_cpu_info().get("brand_raw", "unknown"))


def plan_runs(
    study: Study,
    instances: Iterable[Instance],
    known: Iterable[KnownRun],
    outside: Mapping[str, OutsideSolver] | None = None,
    workers_cpu: Callable[[], str] = cpu_model,
) -> Plan:
    """Twins share runs, and a sampler run that exists serves any budget up to its own."""
    wanted = [*_wanted(study)]
    is_timed = any(budget.unit == "seconds" for _, _, budget, _ in wanted)
    cpus = {"seconds": workers_cpu() if is_timed else None}
    runs: list[_Wanted] = []
    for instance in {instance.instance_id: instance for instance in instances}.values():
        for role, name, budget, index in wanted:
            algorithm = (outside or {}).get(name) or find_algorithm(name)
            seed = run_seed(study, index)
            run = Run(instance, algorithm, study.parameters, budget, seed, cpus.get(budget.unit))
            runs.append((role, index, run))
        if study.solving:
            runs += _probe(instance)
    return _match(runs, known)


def run_seed(study: Study, index: int) -> int:
    return study.seed * _SEEDS_PER_STUDY + index


def probe_plan(instance: Instance) -> Plan:
    """The probe that each study with solvers makes of an instance."""
    return _match(_probe(instance), ())


def hash_key(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:20]


def _match(wanted: Iterable[_Wanted], known: Iterable[KnownRun]) -> Plan:
    series = defaultdict(list)
    for each in known:
        series[each.series_id].append(each)
    members, missing = [], {}
    for role, index, run in wanted:
        serving = [
            each
            for each in series[run.series_id]
            if each.run_id == run.run_id or (role == "sampler" and each.budget > run.budget.amount)
        ]
        if not serving:
            missing[run.run_id] = run
        run_id = min(serving, key=lambda each: each.budget).run_id if serving else run.run_id
        instance_id, budget = run.instance.instance_id, run.budget
        members.append(StudyRun(instance_id, run_id, role, index, budget.amount, budget.unit))
    return Plan(members, list(missing.values()))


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
                if budget.unit == "seconds" or solver not in study.solvers:
                    yield "baseline", solver, budget, _BASELINE_INDEX


def _probe(instance: Instance) -> Iterator[_Wanted]:
    for index, (name, budget, seed) in enumerate(probe_runs(instance)):
        yield "probe", index, Run(instance, find_algorithm(name), Parameters(), budget, seed)


@cache
def _changed_settings(algorithm: Algorithm | OutsideSolver, parameters: Parameters) -> object:
    """Defaults belong to the algorithm's version, so a new setting leaves old keys as they are."""
    if isinstance(algorithm, OutsideSolver):
        values = sorted(algorithm.values(parameters).items())
        return algorithm.format, float(algorithm.grace_seconds), *values
    defaults = algorithm.settings(Parameters())
    return sorted(
        (part, name, float(value))
        for part, settings in algorithm.settings(parameters).items()
        for name, value in settings.items()
        if value != defaults[part][name]
    )
