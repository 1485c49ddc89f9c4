"""Every feasibility model of a study, under both protocols."""

from functools import partial
from itertools import product

import pandas as pd

from cbctt.models.classification import description, schema
from cbctt.models.classification.answers import gather
from cbctt.models.classification.folds import FOLDS, NO_FOLD
from cbctt.models.classification.forests import Trainer
from cbctt.models.classification.instances import (
    ALL_FEATURES,
    FEATURE_SETS,
    check_folds,
    labelled,
    stack_instances,
)
from cbctt.models.classification.pipeline import PROTOCOLS, Part, run_repeat
from cbctt.models.classification.tabulation import Tabulation
from cbctt.models.processes import map_in_processes
from cbctt.models.tables import Notes, build_table


def fit_feasibility_models(
    real: pd.DataFrame, artificial: pd.DataFrame, seed: int, repeats: int = 30, workers: int = 1
) -> schema.FeasibilityModels:
    """Train and score the models and their controls, and describe how the instances differ.

    docs/classification.md lists the frames' columns. A model that cannot be trained has no rows,
    and a note says why. The result does not depend on `workers` or on the order of the rows.
    """
    if repeats < 1 or workers < 1:
        raise ValueError(f"repeats and workers must be 1 or more, not {repeats} and {workers}")
    notes = Notes()
    instances = stack_instances(
        real, artificial, ALL_FEATURES, notes, others=("fold", "is_settled_by_counting")
    )
    check_folds(instances)
    if (real["fold"] == NO_FOLD).any():
        notes.add(
            "no_fold",
            "Real instances without a fold are not tested under nested: "
            f"folds take at least {FOLDS} distinct real instances.",
        )
    known = labelled(instances)
    parts = _run_repeats(known, seed, repeats, workers)
    tables = Tabulation(instances)
    for protocol, feature_set in product(PROTOCOLS, FEATURE_SETS):
        own = [part for part in parts[feature_set] if part.protocol == protocol]
        subject = f"Under protocol {protocol} with feature set {feature_set}"
        answers = gather(own, (repeats, len(known)), subject, notes)
        tables.add({"protocol": protocol, "feature_set": feature_set}, own, answers)

    selection = build_table(schema.SELECTION, pd.concat(tables.selection))
    as_published = selection.query("protocol == 'paper' and feature_set == 'paper'")
    groups = description.find_groups(instances, as_published)
    coordinates, loadings = description.principal_components(instances, notes)
    return schema.FeasibilityModels(
        scores=build_table(schema.SCORES, tables.scores),
        artificial_scores=build_table(schema.SCORES, tables.artificial_scores),
        comparisons=build_table(schema.COMPARISONS, tables.comparisons),
        predictions=build_table(schema.PREDICTIONS, pd.concat(tables.predictions)),
        selection=selection,
        pca=build_table(schema.PCA, coordinates),
        pca_loadings=build_table(schema.PCA_LOADINGS, loadings),
        distributions=build_table(
            schema.DISTRIBUTIONS, description.distributions(instances, groups)
        ),
        tests=build_table(schema.TESTS, description.rank_sum_tests(instances, groups, notes)),
        notes=notes.table(),
    )


def _run_repeats(
    known: pd.DataFrame, seed: int, repeats: int, workers: int
) -> dict[str, list[Part]]:
    """By feature set. Threads would not serve: on small data, growing a tree is mostly Python."""
    run = partial(run_repeat, fold_of=known["fold"].to_numpy(dtype="int64"))
    tasks = list(product(FEATURE_SETS, range(repeats)))
    trainers = (Trainer(known, FEATURE_SETS[name], seed, repeat) for name, repeat in tasks)
    parts: dict[str, list[Part]] = {feature_set: [] for feature_set in FEATURE_SETS}
    # A process with less than a whole repeat to do would not make up for its start.
    results = map_in_processes(run, trainers, min(workers, repeats))
    for (feature_set, _), result in zip(tasks, results, strict=True):
        parts[feature_set] += result
    return parts
