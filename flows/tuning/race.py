"""One arm's search for a configuration: Optuna proposes trials, and drops the poor ones early.

What it does follows from its seed and the costs alone. So a race is resumed by running it again,
over the costs that are known.
"""

import math
from collections.abc import Callable, Generator, Mapping, Sequence
from dataclasses import dataclass, field
from statistics import geometric_mean
from typing import TypeAlias

from cbctt.flows.plan import Run
from cbctt.flows.study import Tuning
from cbctt.solver.errors import InputError
from cbctt.solver.search.parameters import Parameters
from cbctt.solver.search.space import Dimension, Space
from cbctt.solver.span import Value

try:
    import optuna
except ImportError:
    raise InputError('tuning needs the extra "tuning": install cbctt[tuning]') from None

Rounds: TypeAlias = Generator[list[Run], None, None]
"""Yields the runs whose costs it needs before it can go on."""

COST_OFFSET, WORST_RATIO = 10, 10
_GROWTH, _RUNGS = 3, 3
_RANDOM_TRIALS = 18
_MAX_INVALID = 200


@dataclass
class Trial:
    number: int
    values: Mapping[str, Value]
    parameters: Parameters
    state: str = "running"
    results: list[tuple[Run, float]] = field(default_factory=list)
    """Each run with its normalised cost."""

    @property
    def normalised_cost(self) -> float:
        return geometric_mean(cost for _, cost in self.results)


def normalise(cost: int | None, default: int | None) -> float:
    """A run's cost over the default's, on the same instance and seed. None means no timetable.

    The offset keeps a point or two on an easy instance from counting as a large ratio.
    """
    if cost is None or default is None:
        return float(WORST_RATIO ** ((cost is None) - (default is None)))
    ratio = (cost + COST_OFFSET) / (default + COST_OFFSET)
    return min(max(ratio, 1 / WORST_RATIO), WORST_RATIO)


class Race:
    def __init__(
        self,
        tuning: Tuning,
        space: Space,
        plan: Callable[[Parameters, int], Run],
        costs: Mapping[str, int | None],
        seed: int,
    ) -> None:
        """`plan` gives a configuration's run on the instance and seed with an index."""
        self.trials = [Trial(0, {}, space.default)]
        self._tuning, self._space, self._plan, self._costs = tuning, space, plan, costs
        self._left = tuning.runs
        self._order = list(range(tuning.trial_runs))
        first = math.ceil(tuning.trial_runs / _GROWTH ** (_RUNGS - 1))
        rungs = (first * _GROWTH**rung for rung in range(_RUNGS))
        self._rungs = sorted({min(runs, tuning.trial_runs) for runs in rungs})
        optuna.logging.set_verbosity(optuna.logging.WARNING)
        self._study = optuna.create_study(
            sampler=optuna.samplers.TPESampler(seed=seed, n_startup_trials=_RANDOM_TRIALS),
            pruner=optuna.pruners.SuccessiveHalvingPruner(first, _GROWTH),
        )

    @property
    def best(self) -> Trial:
        """The default, unless a trial has beaten it over all of the runs."""
        completed = (trial for trial in self.trials if trial.state == "completed")
        return min(completed, key=lambda trial: trial.normalised_cost, default=self.trials[0])

    def rounds(self) -> Rounds:
        yield from self._extend(self.trials, self._rungs[-1])
        default = self.trials[0]
        default.state = "completed"
        # Trials are dropped on the first instances, so those must leave something to gain.
        costs = [self._costs[run.run_id] for run, _ in default.results]
        self._order.sort(key=lambda index: (costs[index] or 0) < COST_OFFSET)
        default.results = [default.results[index] for index in self._order]
        # Each generation keeps enough runs for one of its trials to go all the way.
        first, rest = self._rungs[0], self._rungs[-1] - self._rungs[0]
        while (count := min(self._tuning.trials_at_once, (self._left - rest) // first)) > 0:
            yield from self._generation([self._ask() for _ in range(count)])

    def _generation(self, racing: list[tuple[optuna.Trial, Trial]]) -> Rounds:
        for runs in self._rungs:
            yield from self._extend([trial for _, trial in racing], runs)
            rest, promoted = self._rungs[-1] - runs, list[tuple[optuna.Trial, Trial]]()
            # The pruner compares a trial with those that came before it, so the best go first.
            for asked, trial in sorted(racing, key=lambda pair: pair[1].normalised_cost):
                asked.report(trial.normalised_cost, runs)
                if not rest:
                    trial.state = "completed"
                    self._study.tell(asked, trial.normalised_cost)
                elif asked.should_prune() or rest * (len(promoted) + 1) > self._left:
                    trial.state = "dropped"
                    self._study.tell(asked, state=optuna.trial.TrialState.PRUNED)
                else:
                    promoted.append((asked, trial))
            if not (racing := promoted):
                return

    def _extend(self, trials: Sequence[Trial], runs: int) -> Rounds:
        """Bring each trial to so many runs. All trials meet the same instances and seeds."""
        wanted = [
            (trial, position, self._plan(trial.parameters, self._order[position]))
            for position in range(runs)
            for trial in trials
            if position >= len(trial.results)
        ]
        self._left -= len(wanted)
        yield [run for *_, run in wanted]
        default = self.trials[0]
        for trial, position, run in wanted:
            yardstick = run if trial is default else default.results[position][0]
            cost = normalise(self._costs[run.run_id], self._costs[yardstick.run_id])
            trial.results.append((run, cost))

    def _ask(self) -> tuple[optuna.Trial, Trial]:
        for _ in range(_MAX_INVALID):
            asked = self._study.ask()
            values = {
                name: _suggest(asked, name, dimension)
                for name, dimension in self._space.dimensions.items()
            }
            try:
                self.trials.append(Trial(len(self.trials), values, self._space.parameters(values)))
                return asked, self.trials[-1]
            except InputError as error:
                # Pruned without a value, it ranks last, and the sampler learns to keep away.
                self._study.tell(asked, state=optuna.trial.TrialState.PRUNED)
                fault = error
        raise InputError(f"the tuner finds no valid configuration in its space: {fault}")


def _suggest(trial: optuna.Trial, name: str, dimension: Dimension) -> Value:
    span = dimension.span
    if span.low is not None and span.high is not None:
        if dimension.kind is int:
            return trial.suggest_int(name, int(span.low), int(span.high), log=span.log)
        # Four digits are more than a tuner can resolve, and keep keys clear of rounding errors.
        value = float(f"{trial.suggest_float(name, span.low, span.high, log=span.log):.4g}")
        return min(max(value, span.low), span.high)
    if any(isinstance(choice, str | bool) for choice in span.choices):
        return span.choices[trial.suggest_categorical(name, range(len(span.choices)))]
    # Numbers have an order, from which the sampler can learn.
    return sorted(span.choices)[trial.suggest_int(name, 0, len(span.choices) - 1)]
