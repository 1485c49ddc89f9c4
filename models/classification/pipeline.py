"""One repeat of the pipeline: every model, trained and tested under both protocols."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cbctt.models.classification.folds import FOLDS
from cbctt.models.classification.forests import (
    Forest,
    Rows,
    TooFewInstancesError,
    Trainer,
    is_positive,
)
from cbctt.models.classification.selector import find_selected

FP_R, FP_A, FP_AC, SELECTOR, FP_AS = "FP^R", "FP^A", "FP^AC", "Selector", "FP^AS"
LEAVE_ONE_OUT = "FP^R leave-one-out"
ALWAYS_FEASIBLE = "always feasible"
RANDOM_CONTROLS = {FP_AC: "FP^AC random", FP_AS: "FP^AS random"}
CONTROLS = (*RANDOM_CONTROLS.values(), ALWAYS_FEASIBLE)
MODELS = (FP_R, LEAVE_ONE_OUT, FP_A, FP_AC, SELECTOR, FP_AS, *CONTROLS)
PROTOCOLS = ("paper", "nested")
_SELECTOR_FOLDS = 3
_NO_ROWS: Rows = np.zeros(0, dtype=np.intp)


class Trial(NamedTuple):
    """A model's answers on instances that it was not trained on."""

    training: Rows
    tested: Rows
    actual: NDArray[np.bool_]
    probability: NDArray[np.float64]


class Choice(NamedTuple):
    rows: Rows
    is_chosen: NDArray[np.bool_]


@dataclass
class Part:
    """What one repeat gave on one division into training and test instances."""

    protocol: str
    repeat: int
    division: str
    trials: dict[str, Trial] = field(default_factory=dict)
    failures: dict[str, str] = field(default_factory=dict)
    selected: Choice | None = None
    picked: Choice | None = None

    @contextmanager
    def attempt(self, *models: str) -> Iterator[None]:
        """If a forest cannot be trained, that is the reason for each of `models` still untried."""
        try:
            yield
        except TooFewInstancesError as error:
            for model in models:
                if model not in self.trials:
                    self.failures.setdefault(model, str(error))


def run_repeat(trainer: Trainer, fold_of: NDArray[np.int64]) -> list[Part]:
    real, artificial = trainer.real, trainer.artificial
    pooled = Part("paper", trainer.repeat, "all")
    _run_models(trainer, pooled, real, artificial, real, ("", ""))
    parts = [pooled]
    for fold in range(FOLDS):
        training, held_out = real[fold_of[real] != fold], real[fold_of[real] == fold]
        places = f" outside fold {fold}", f" of fold {fold}"
        # Testing on the next fold's artificial instances tests each of them once.
        tested = np.append(held_out, artificial[fold_of[artificial] == (fold + 1) % FOLDS])
        nested = Part("nested", trainer.repeat, f"fold {fold}")
        own = artificial[fold_of[artificial] == fold]
        _run_models(trainer, nested, training, own, tested, places)
        paper = Part("paper", trainer.repeat, f"fold {fold}")
        for part, rows in ((nested, tested), (paper, held_out)):
            _run_on_real(trainer, part, FP_R, training, rows, places[0])
            parts.append(part)
    for row in real:
        part = Part("paper", trainer.repeat, f"row {row}")
        _run_on_real(trainer, part, LEAVE_ONE_OUT, real[real != row], real[real == row], " but one")
        parts.append(part)
    return parts


def _trial(trainer: Trainer, forest: Forest, tested: Rows) -> Trial:
    probability = forest.probability(trainer.x[tested])
    return Trial(forest.training, tested, trainer.is_feasible[tested], probability)


def _run_on_real(
    trainer: Trainer, part: Part, model: str, training: Rows, tested: Rows, place: str
) -> None:
    with part.attempt(model):
        forest = trainer.fit_feasibility(training, f"the real instances{place}")
        part.trials[model] = _trial(trainer, forest, tested)


def _run_models(
    trainer: Trainer,
    part: Part,
    real: Rows,
    artificial: Rows,
    tested: Rows,
    places: tuple[str, str],
) -> None:
    """The models that learn from artificial instances. `places` tells the notes whose they are."""
    pool = f"the artificial instances{places[1]}"

    def run(model: str, rows: Rows, description: str) -> None:
        control = RANDOM_CONTROLS.get(model)
        with part.attempt(model, *([control] if control else [])):
            forest = trainer.fit_feasibility(rows, description)
            part.trials[model] = _trial(trainer, forest, tested)
            if control:
                random = trainer.fit_feasibility(artificial, pool, size=len(forest.training))
                part.trials[control] = _trial(trainer, random, tested)

    part.trials[ALWAYS_FEASIBLE] = Trial(
        _NO_ROWS, tested, trainer.is_feasible[tested], np.ones(len(tested))
    )
    run(FP_A, artificial, pool)
    with part.attempt(FP_AC, SELECTOR, FP_AS, *RANDOM_CONTROLS.values()):
        real_model = trainer.fit_feasibility(real, f"the real instances{places[0]}")
        part.selected = Choice(artificial, find_selected(trainer, real_model, artificial))
        run(FP_AC, artificial[part.selected.is_chosen], f"{pool} that FP^R selects")
        part.trials[SELECTOR], part.picked = _run_selector(trainer, part.selected, pool)
        run(FP_AS, part.picked.rows[part.picked.is_chosen], f"{pool} that the Selector picks")


def _run_selector(trainer: Trainer, selected: Choice, pool: str) -> tuple[Trial, Choice]:
    """Train on two thirds, test on the other, and pick among all outside the training set.

    Three consecutive repeats hold out the three thirds of one division, so the Selectors of the
    pipeline are also those of its cross-validation.
    """
    rows, is_selected = selected
    division, third = divmod(trainer.repeat, _SELECTOR_FOLDS)
    is_tested = np.zeros(len(rows), dtype=bool)
    is_tested[trainer.shuffle(rows, f"thirds {division}")[third::_SELECTOR_FOLDS]] = True
    forest = trainer.fit_selector(
        rows[~is_tested], is_selected[~is_tested], f"two thirds of {pool}"
    )
    is_outside = ~np.isin(rows, forest.training)
    outside = rows[is_outside]
    probability = forest.probability(trainer.x[outside])
    trial = Trial(
        forest.training, rows[is_tested], is_selected[is_tested], probability[is_tested[is_outside]]
    )
    return trial, Choice(outside, is_positive(probability))
