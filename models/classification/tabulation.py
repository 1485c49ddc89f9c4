"""The models' answers as rows of the result tables."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from cbctt.models.classification.answers import Answers, chosen_share
from cbctt.models.classification.forests import is_positive
from cbctt.models.classification.instances import labelled
from cbctt.models.classification.pipeline import (
    ALWAYS_FEASIBLE,
    CONTROLS,
    RANDOM_CONTROLS,
    SELECTOR,
    Part,
)
from cbctt.models.classification.scoring import compare, score
from cbctt.models.tables import Row


class Tabulation:
    """Collects rows, a protocol and feature set at a time."""

    def __init__(self, instances: pd.DataFrame) -> None:
        self.scores: list[Row] = []
        self.artificial_scores: list[Row] = []
        self.comparisons: list[Row] = []
        self.predictions: list[pd.DataFrame] = []
        self.selection: list[pd.DataFrame] = []
        known = labelled(instances)
        self._labels = known[["origin", "instance", "instance_id", "verdict", "fold"]]
        self._unknown = instances["origin"][instances["verdict"] == "unknown"].value_counts()
        copies = known.groupby(["origin", "instance_id"])["instance"].transform("size")
        self._weights = 1 / copies.to_numpy(dtype=float)
        self._is_real = (known["origin"] == "real").to_numpy(dtype=bool)
        self._is_feasible = (known["verdict"] == "feasible").to_numpy(dtype=bool)
        self._is_settled = known["is_settled_by_counting"].to_numpy(dtype=bool, na_value=False)

    def add(
        self, setting: Mapping[str, str], parts: Sequence[Part], answers: Mapping[str, Answers]
    ) -> None:
        for model, its_answers in answers.items():
            key = {**setting, "model": model}
            self._add_scores(key, its_answers)
            self._add_predictions(key, its_answers)
        real = self._is_real
        for model, control in RANDOM_CONTROLS.items():
            if model in answers:
                pair = answers[model].on(real), answers[control].on(real)
                self.comparisons += (
                    {**setting, "model": model, "control": control, **row}
                    for row in compare(*pair, self._is_feasible[real], self._weights[real])
                )
        selected = chosen_share([part.selected for part in parts], len(real))
        selection = self._labels.assign(
            **setting,
            selected_share=selected,
            is_selected=is_positive(selected),
            picked_share=chosen_share([part.picked for part in parts], len(real)),
        )
        self.selection.append(selection[~np.isnan(selected)])

    def _add_scores(self, key: Mapping[str, str], answers: Answers) -> None:
        model, is_artificial = key["model"], ~self._is_real
        test_sets = [
            (self.scores, "real", "real", self._is_real),
            (self.artificial_scores, "artificial", "artificial", is_artificial),
            (self.artificial_scores, "unsettled", "artificial", is_artificial & ~self._is_settled),
        ]
        if model == SELECTOR:
            test_sets = [(self.scores, "artificial", "artificial", is_artificial)]
        for table, name, origin, members in test_sets:
            subset = answers.on(members)
            if subset.is_tested.any():
                table.append(
                    {
                        **key,
                        "tested_on": name,
                        "is_control": model in CONTROLS,
                        "unknown_instances": self._unknown.get(origin, 0),
                        **score(subset, self._weights[members], is_fixed=model == ALWAYS_FEASIBLE),
                    }
                )

    def _add_predictions(self, key: Mapping[str, str], answers: Answers) -> None:
        is_tested = answers.is_tested.sum(axis=0) > 0
        tested = answers.on(is_tested)
        times = tested.is_tested.sum(axis=0)
        self.predictions.append(
            self._labels[is_tested].assign(
                **key,
                probability=np.nansum(tested.probability, axis=0) / times,
                positive_share=is_positive(tested.probability).sum(axis=0) / times,
                correct_share=tested.is_correct.sum(axis=0) / times,
                predictions=times,
            )
        )
