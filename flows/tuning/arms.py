"""The instances that each arm is tuned on, and those that all arms are tested on."""

from collections.abc import Callable, Sequence
from itertools import compress
from typing import NamedTuple, TypeAlias, get_args

import numpy as np

from cbctt.flows.batches import run_in_batches
from cbctt.flows.checking import Check, artificial_check, checking_work, real_checks
from cbctt.flows.console import say
from cbctt.flows.generating import CHECK_SECONDS, MAX_MISSES, SELECTOR_INSTANCES, describe_instances
from cbctt.flows.study import Arm, Study
from cbctt.flows.work import Crew
from cbctt.models.classification import train_selector
from cbctt.solver.errors import InputError
from cbctt.solver.generator import Generator
from cbctt.solver.instance import Instance
from cbctt.warehouse.inventory import known_verdicts
from cbctt.warehouse.workspace import Workspace

_CANDIDATES_AT_ONCE = 48
# Each arm has its own range of a generator's instances, beyond those of a feasibility study.
_INDICES_PER_ARM = 2_000_000

_Label: TypeAlias = Callable[[Sequence[Check]], list[str]]
_Pick: TypeAlias = Callable[[list[Instance]], Sequence[bool]]


class Arms(NamedTuple):
    training: dict[Arm, list[Instance]]
    test: list[Instance]


def choose_instances(
    study: Study,
    given: Sequence[Instance],
    test: Sequence[Instance],
    workspace: Workspace,
    crew: Crew,
) -> Arms:
    """All are known to be feasible. No arm and no generator sees a test instance, or its twin."""
    assert study.tuning

    def label(checks: Sequence[Check]) -> list[str]:
        run_in_batches(checking_work(workspace, "checking instances to tune on", checks), crew)
        verdicts = known_verdicts(workspace, say)
        return [verdicts[each.member.check_id] for each in checks]

    real = sorted({each.instance_id: each for each in (*given, *test)}.items())
    shuffled = [real[i][1] for i in np.random.default_rng(study.seed).permutation(len(real))]
    verdicts = dict(zip(shuffled, label(real_checks(study, shuffled)), strict=True))
    feasible = [each for each in shuffled if verdicts[each] == "feasible"]
    held_out = {each.instance_id for each in test or feasible[: len(feasible) // 3]}
    seen = {each: verdict for each, verdict in verdicts.items() if each.instance_id not in held_out}
    training = {arm: _training(study, arm, seen, label) for arm in study.tuning.arms}
    return Arms(training, [each for each in feasible if each.instance_id in held_out])


def _training(study: Study, arm: Arm, seen: dict[Instance, str], label: _Label) -> list[Instance]:
    assert study.tuning
    if arm == "given":
        if feasible := [each for each, verdict in seen.items() if verdict == "feasible"]:
            return feasible[: study.tuning.trial_runs]
        raise InputError(
            "no instance outside the test is known to be feasible, so none is tuned on"
        )
    generator = Generator(list(seen), "structured" if arm == "structured" else "published")
    index = _INDICES_PER_ARM * get_args(Arm).index(arm)

    def draw(count: int) -> list[Check]:
        nonlocal index
        index += count
        indices = range(index - count, index)
        return [artificial_check(study, generator, each, CHECK_SECONDS) for each in indices]

    pick = _selector(study, seen, draw(SELECTOR_INSTANCES), label) if arm == "selected" else None
    found: list[Instance] = []
    misses = 0
    while len(found) < study.tuning.trial_runs:
        if misses > MAX_MISSES:
            raise InputError(f"none of {misses:,} instances in a row suited the arm {arm}")
        checks = draw(min(_CANDIDATES_AT_ONCE, 2 * study.tuning.trial_runs))
        misses += len(checks)
        if pick:
            checks = list(compress(checks, pick([each.make_instance() for each in checks])))
        for check, verdict in zip(checks, label(checks), strict=True):
            if verdict == "feasible":
                found.append(check.make_instance())
                misses = 0
    return found[: study.tuning.trial_runs]


def _selector(study: Study, seen: dict[Instance, str], checks: list[Check], label: _Label) -> _Pick:
    real = describe_instances(list(seen)).assign(verdict=list(seen.values()))
    artificial = describe_instances([each.make_instance() for each in checks])
    try:
        selector = train_selector(real, artificial.assign(verdict=label(checks)), study.seed)
    except ValueError as error:
        raise InputError(f"for the arm selected, {error}") from None
    return lambda instances: list(selector.picks(describe_instances(instances)))
