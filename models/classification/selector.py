"""Selection: which artificial instances behave like the real ones."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cbctt.models.classification.forests import Forest, Rows, TooFewInstancesError, Trainer
from cbctt.models.classification.instances import PAPER_FEATURES, labelled, stack_instances
from cbctt.models.tables import Notes


def find_selected(trainer: Trainer, real_model: Forest, artificial: Rows) -> NDArray[np.bool_]:
    """An artificial instance is selected if FP^R predicts its verdict rightly."""
    return np.equal(real_model.predict(trainer.x[artificial]), trainer.is_feasible[artificial])


@dataclass(frozen=True)
class Selector:
    forest: Forest

    def picks(self, instances: pd.DataFrame) -> NDArray[np.bool_]:
        """Which rows to keep, from the paper's ten features alone."""
        return self.forest.predict(instances[list(PAPER_FEATURES)].to_numpy(dtype=float))


def train_selector(real: pd.DataFrame, artificial: pd.DataFrame | None, seed: int) -> Selector:
    """Train on `instance`, `instance_id`, `verdict` and the ten features of both frames.

    With None for `artificial`, it is for instances that are known to be feasible. Those are
    selected exactly if FP^R calls them feasible, so FP^R is their Selector.

    Raises ValueError, with the reason, if a class is too small.
    """
    others = real[:0] if artificial is None else artificial
    instances = labelled(stack_instances(real, others, PAPER_FEATURES, Notes()))
    trainer = Trainer(instances, PAPER_FEATURES, seed, repeat=0)
    advice = "Add real instances of the rarer kind"
    try:
        real_model = trainer.fit_feasibility(trainer.real, "the real instances")
        if artificial is None:
            return Selector(real_model)
        advice = "Label more artificial instances"
        is_selected = find_selected(trainer, real_model, trainer.artificial)
        forest = trainer.fit_selector(trainer.artificial, is_selected, "the artificial instances")
    except TooFewInstancesError as error:
        raise ValueError(f"the Selector cannot be trained: {error}. {advice}.") from None
    return Selector(forest)
