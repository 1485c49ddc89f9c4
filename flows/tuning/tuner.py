"""A study's tuning: its arms race side by side, and then their best trials take the test."""

import re
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, zip_longest
from pathlib import Path
from typing import get_args
from urllib.parse import quote

from cbctt.flows.console import say
from cbctt.flows.parameter_file import format_parameters
from cbctt.flows.plan import Run, run_seed
from cbctt.flows.searching import searching_work
from cbctt.flows.study import Arm, Study
from cbctt.flows.tuning.arms import Arms
from cbctt.flows.tuning.race import Race, Rounds
from cbctt.flows.work import Crew, Work
from cbctt.solver.instance import Instance
from cbctt.solver.outside import OutsideSolver
from cbctt.solver.search.algorithms import find_algorithm
from cbctt.solver.search.parameters import Parameters
from cbctt.solver.span import as_text
from cbctt.warehouse import durable
from cbctt.warehouse.inventory import known_costs
from cbctt.warehouse.landing import RunRecord, StudyRecord, StudyRun, StudyTest, StudyTrial
from cbctt.warehouse.workspace import Workspace

_RECORD_SECONDS = 60


class Tuner:
    """It goes as far as the known runs take it, and then waits for `rounds` to be computed."""

    def __init__(
        self,
        study: Study,
        arms: Arms,
        outside: Mapping[str, OutsideSolver],
        workspace: Workspace,
        crew: Crew,
    ) -> None:
        assert study.tuning
        self._study, self._workspace = study, workspace
        self._tuning = tuning = study.tuning
        self._solver = outside.get(tuning.solver) or find_algorithm(tuning.solver)
        self._cpu = crew.cpu_model() if tuning.budget.unit == "seconds" else None
        self._costs = known_costs(workspace, say)
        self._races = {
            arm: Race(
                tuning,
                study.tuning_space(),
                partial(self._training_run, instances),
                self._costs,
                (study.seed * len(get_args(Arm)) + get_args(Arm).index(arm)) % 2**32,
            )
            for arm, instances in arms.training.items()
        }
        self._tests: list[tuple[str, Run]] = []
        self.computed_runs = 0
        self.runs_left = tuning.runs * len(self._races)
        """The most that it may still compute."""
        self.runs_left += tuning.test_runs * len(arms.test) * (len(self._races) + 1)
        self._missing = self._missing_runs(self._race_and_test(arms.test))
        self._next = next(self._missing, [])
        self._work = searching_work(workspace, self._next)
        self._run_seconds = sum(self._work.seconds) / max(1, len(self._next))

    @property
    def seconds_left(self) -> float:
        return self.runs_left * self._run_seconds

    def rounds(self, record: Callable[[], None]) -> Iterator[Work]:
        """`record` is called now and then, since its work grows with the trials so far."""
        due = 0.0
        while runs := self._next:
            seconds = [self._run_seconds] * len(runs)
            yield self._work._replace(title="tuning", land=self._land, jobs=runs, seconds=seconds)
            self.computed_runs += len(runs)
            self._next = next(self._missing, [])
            if time.monotonic() >= due or not self._next:
                record()
                due = time.monotonic() + _RECORD_SECONDS

    def added_to(self, record: StudyRecord) -> StudyRecord:
        """The membership, with the trials and the test so far."""
        best = {arm: race.best for arm, race in self._races.items()}
        trials = [
            StudyTrial(
                arm,
                trial.number,
                trial.state,
                trial is best[arm],
                [{"parameter": name, "value": as_text(v)} for name, v in trial.values.items()],
                [
                    {"run_id": run.run_id, "instance": run.instance.name, "normalised_cost": cost}
                    for run, cost in trial.results
                ],
            )
            for arm, race in self._races.items()
            for trial in race.trials
        ]
        results = (each for race in self._races.values() for t in race.trials for each in t.results)
        runs = chain((run for run, _ in results), (run for _, run in self._tests), self._next)
        members = [self._member(run) for run in {run.run_id: run for run in runs}.values()]
        tests = [StudyTest(arm, run.run_id) for arm, run in self._tests]
        return replace(record, runs=[*record.runs, *members], trials=trials, tests=tests)

    def write_parameter_files(self) -> list[Path]:
        paths, stem = [], re.sub(r"[^\w .-]", lambda unsafe: quote(unsafe[0], ""), self._study.name)
        for arm, race in self._races.items():
            paths.append(self._workspace.tuned / f"{stem}-{arm}.toml")
            text = format_parameters(self._tuning.solver, race.best.parameters)
            durable.write_text(paths[-1], text)
        return paths

    def _race_and_test(self, test: Sequence[Instance]) -> Rounds:
        for wanted in zip_longest(*(race.rounds() for race in self._races.values())):
            yield [run for runs in wanted for run in runs or ()]
        best = {"default": self._study.parameters}
        best.update((arm, race.best.parameters) for arm, race in self._races.items())
        # The arms take turns, so that a change in the machine's speed affects them alike.
        self._tests = [
            (arm, self._run(instance, parameters, index))
            for index in range(self._tuning.test_runs)
            for instance in test
            for arm, parameters in best.items()
        ]
        yield [run for _, run in self._tests]

    def _missing_runs(self, rounds: Rounds) -> Iterator[list[Run]]:
        for wanted in rounds:
            if missing := {run.run_id: run for run in wanted if run.run_id not in self._costs}:
                self.runs_left -= len(wanted) - len(missing)
                yield list(missing.values())
            self.runs_left -= len(missing or wanted)
        self.runs_left = 0

    def _training_run(self, instances: Sequence[Instance], parameters: Parameters, i: int) -> Run:
        return self._run(instances[i % len(instances)], parameters, i)

    def _run(self, instance: Instance, parameters: Parameters, index: int) -> Run:
        seed = run_seed(self._study, index)
        return Run(instance, self._solver, parameters, self._tuning.budget, seed, self._cpu)

    def _member(self, run: Run) -> StudyRun:
        index, budget = run.seed - run_seed(self._study, 0), run.budget
        instance_id = run.instance.instance_id
        return StudyRun(instance_id, run.run_id, "tuning", index, budget.amount, budget.unit)

    def _land(self, records: list[RunRecord]) -> None:
        self._work.land(records)
        self._costs.update((record.run_id, record.cost) for record in records)
