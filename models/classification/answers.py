"""Each model's answers, gathered over the folds and repeats."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cbctt.models.classification.forests import is_positive
from cbctt.models.classification.pipeline import MODELS, Choice, Part
from cbctt.models.tables import Notes


class Answers(NamedTuple):
    """The arrays are repeats × instances."""

    probability: NDArray[np.float64]
    """NaN where the repeat did not test the instance."""
    actual: NDArray[np.bool_]
    training_instances: float
    repeats: int

    @property
    def is_tested(self) -> NDArray[np.bool_]:
        return ~np.isnan(self.probability)

    @property
    def is_correct(self) -> NDArray[np.bool_]:
        return self.is_tested & np.equal(is_positive(self.probability), self.actual)

    def on(self, instances: NDArray[np.bool_]) -> "Answers":
        return self._replace(
            probability=self.probability[:, instances], actual=self.actual[:, instances]
        )


def gather(
    parts: Sequence[Part], shape: tuple[int, int], setting: str, notes: Notes
) -> dict[str, Answers]:
    """By model, for the parts of one protocol and feature set, which `setting` names.

    A model that some fold can never train has no answers: the other folds alone would score it
    without the very instances that are scarce.
    """
    answers: dict[str, Answers] = {}
    untrained: dict[str, list[str]] = {}
    for model in MODELS:
        trained = [part for part in parts if model in part.trials]
        failed = [part for part in parts if model in part.failures]
        repeats = Counter(part.division for part in trained)
        if hopeless := [part for part in failed if not repeats[part.division]]:
            untrained.setdefault(hopeless[0].failures[model], []).append(model)
        elif trained:
            answers[model] = _answers(model, trained, shape, min(repeats.values()))
            if failed:
                notes.add(
                    "fits_left_out",
                    f"{setting}, {model} is scored on {len(trained)} of "
                    f"{len(trained) + len(failed)} fits. The others cannot be trained; "
                    f"in the first, {failed[0].failures[model]}.",
                )
    for reason, models in untrained.items():
        notes.add("no_model", f"{setting}, {', '.join(models)} cannot be trained: {reason}.")
    return answers


def _answers(model: str, parts: Sequence[Part], shape: tuple[int, int], repeats: int) -> Answers:
    probability, actual = np.full(shape, np.nan), np.zeros(shape, dtype=bool)
    for part in parts:
        trial = part.trials[model]
        probability[part.repeat, trial.tested] = trial.probability
        actual[part.repeat, trial.tested] = trial.actual
    size = float(np.mean([len(part.trials[model].training) for part in parts]))
    return Answers(probability, actual, size, repeats)


def chosen_share(choices: Sequence[Choice | None], instances: int) -> NDArray[np.float64]:
    """For each instance, the share of the choices open to it that took it; NaN if none was."""
    offered, chosen = np.zeros(instances), np.zeros(instances)
    for choice in choices:
        if choice is not None:
            offered[choice.rows] += 1
            chosen[choice.rows] += choice.is_chosen
    return chosen / np.where(offered > 0, offered, np.nan)
