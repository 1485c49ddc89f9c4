"""Measures both generators against real instances that they were not fitted to."""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse.csgraph import connected_components

from cbctt.flows.generating import MAX_COUNT
from cbctt.models.realism import MIN_GROUPS, discriminate, nearest_distances
from cbctt.solver.arguments import whole_number
from cbctt.solver.errors import InputError
from cbctt.solver.feasibility.check import check
from cbctt.solver.generator import KINDS, Generator
from cbctt.solver.instance import Instance
from cbctt.solver.realism.copies import NEAR_COPY, Signatures, disguise, likeness, sign
from cbctt.solver.realism.structure import measure_structure

_REAL, _COPIES = "real", "edited copies"


class _Measured(NamedTuple):
    instance_id: str
    group: str
    features: dict[str, float]
    signatures: Signatures
    verdict: str


class _Trial(NamedTuple):
    """Positions among the real instances."""

    reference: list[int]
    held_out: list[int]


def measure_realism(
    real: Sequence[Instance],
    count: int = 300,
    *,
    seed: int = 0,
    seconds: float = 1,
    held_out: Sequence[Instance] = (),
    advance: Callable[[float], None] = lambda share: None,
) -> list[dict[str, Any]]:
    """The figures of each generator, then those of two controls: real instances, edited copies.

    Each generator makes `count` instances or a few more, and each gets a check of `seconds`.
    Halves of `real` are held out in turn, unless `held_out` names the instances to hold out.
    """
    count, seed = whole_number(count, "the count", 1, MAX_COUNT), whole_number(seed, "the seed")
    by_id = {each.instance_id: each for each in (*real, *held_out)}
    instances = [by_id[each].canonical for each in sorted(by_id)]
    test_ids = {each.instance_id for each in held_out}
    rng = np.random.default_rng(seed)
    groups = _group_near_twins(instances)
    trials = _plan_trials(
        groups, np.array([each in test_ids for each in sorted(by_id)], np.bool_), count, rng
    )

    def measure(instance: Instance, group: str, is_checked: bool = True) -> _Measured:
        verdict = check(instance, seconds, seed).verdict if is_checked else "unchecked"
        return _Measured(
            instance.instance_id, group, measure_structure(instance), sign(instance), verdict
        )

    known = [measure(each, f"real {group}") for each, group in zip(instances, groups, strict=True)]
    copies = [measure(disguise(each, rng), "copy", is_checked=False) for each in instances]
    frames, made = [], 0
    for number, trial in enumerate(trials):
        reference = [known[index] for index in trial.reference]
        samples = {
            _REAL: [known[index] for index in trial.held_out],
            _COPIES: [copies[index] for index in trial.reference],
            "reference": reference,
        }
        for kind in KINDS:
            generator = Generator([instances[index] for index in trial.reference], kind)
            # A seed of its own lets every trial start at index 0, as users do.
            own_seed = seed * len(trials) + number
            samples[kind] = [
                measure(generator.generate(own_seed, index), f"generated {made + index}")
                for index in range(len(trial.held_out))
            ]
        made += len(trial.held_out)
        frames += [
            _tabulate(sample, reference).assign(source=source, trial=number)
            for source, sample in samples.items()
        ]
        advance(1 / len(trials))
    return list(_summarise(pd.concat(frames, ignore_index=True), list(known[0].features), seed))


def _group_near_twins(instances: Sequence[Instance]) -> NDArray[np.int64]:
    signatures = [sign(each) for each in instances]
    is_near = np.zeros((len(instances), len(instances)), np.bool_)
    for a, b in combinations(range(len(instances)), 2):
        is_near[a, b] = likeness(signatures[a], signatures[b]) >= NEAR_COPY
    return np.asarray(connected_components(is_near, directed=False)[1], np.int64)


def _plan_trials(
    groups: NDArray[np.int64], is_named: NDArray[np.bool_], count: int, rng: np.random.Generator
) -> list[_Trial]:
    """Enough trials to hold out `count` instances in all. No group is on both sides of one."""
    size = len(set(groups.tolist()))
    if is_named.any():
        is_reference = ~np.isin(groups, groups[is_named])
        sides = [(is_reference, is_named)] * math.ceil(count / is_named.sum())
    else:
        rounds = math.ceil(count / max(len(groups), 1))
        halves = [rng.permutation(size)[groups] % 2 == 0 for _ in range(rounds)]
        sides = [(side, ~side) for half in halves for side in (half, ~half)]
    fitted, held = (len(set(groups[side].tolist())) for side in sides[0])
    if min(fitted, held) < MIN_GROUPS:
        raise InputError(
            f"realism needs {MIN_GROUPS} instances to fit the generators to and {MIN_GROUPS} to "
            f"hold out, with near twins counted once, and has {fitted} and {held}"
        )
    return [_Trial(*(np.flatnonzero(side).tolist() for side in pair)) for pair in sides]


def _tabulate(sample: list[_Measured], reference: list[_Measured]) -> pd.DataFrame:
    features = pd.DataFrame(each.features for each in sample)
    return features.assign(
        instance_id=[each.instance_id for each in sample],
        group=[each.group for each in sample],
        verdict=[each.verdict for each in sample],
        distance=nearest_distances(features, pd.DataFrame(each.features for each in reference)),
        likeness=[
            max(likeness(each.signatures, other.signatures) for other in reference)
            for each in sample
        ],
    )


def _summarise(table: pd.DataFrame, features: list[str], seed: int) -> Iterator[dict[str, Any]]:
    for source in (*KINDS, _REAL, _COPIES):
        rows = table[table["source"] == source]
        figures: dict[str, Any] = dict.fromkeys(
            ("auc", "auc_low", "auc_high", "feasible_share", "unknown_share")
        )
        if source != _COPIES:
            # For the real instances, the reference stands in for a generator's output.
            pair = table[table["source"].isin([_REAL, "reference" if source == _REAL else source])]
            figures |= discriminate(pair.assign(is_real=pair["source"] == _REAL), features, seed)
            for verdict in ("feasible", "unknown"):
                figures[f"{verdict}_share"] = float((rows["verdict"] == verdict).mean())
        yield {
            "source": source,
            "instances": rows["instance_id"].nunique(),
            **figures,
            "median_distance": float(rows["distance"].median()),
            "median_likeness": float(rows["likeness"].median()),
            "near_copy_share": float((rows["likeness"] >= NEAR_COPY).mean()),
        }
