"""Which verdicts a study needs, and the computing and landing of those that are missing."""

from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from functools import partial
from threading import Event
from typing import NamedTuple, TypeAlias

import pandas as pd

from cbctt import __version__
from cbctt.flows.console import say
from cbctt.flows.plan import hash_key
from cbctt.flows.records import instance_row
from cbctt.flows.study import Feasibility, Study
from cbctt.flows.work import Work, for_a_while
from cbctt.models.classification import FOLDS, assign_folds
from cbctt.solver.errors import InputError
from cbctt.solver.feasibility import check as checker
from cbctt.solver.generator import Generator
from cbctt.solver.instance import Instance
from cbctt.warehouse.inventory import known_verdicts
from cbctt.warehouse.landing import StudyCheck, VerdictRecord, land_instances, land_verdicts
from cbctt.warehouse.workspace import Workspace

_PILOTS, _PILOT_SECONDS = 60, 30
_SETUP_SECONDS = 0.01

_Checked: TypeAlias = tuple[dict[str, object], VerdictRecord]


class Check(NamedTuple):
    member: StudyCheck
    make_instance: Callable[[], Instance]
    """An artificial instance exists only while it is being checked."""
    seconds: float
    seed: int


def real_checks(study: Study, instances: Sequence[Instance]) -> list[Check]:
    seconds = (study.feasibility or Feasibility()).real_seconds
    return [
        Check(
            StudyCheck(each.name, _check_id(each.instance_id, seconds, study), "real", None),
            partial(_itself, each),
            seconds,
            study.seed,
        )
        for each in instances
    ]


def artificial_check(
    study: Study, maker: Generator, index: int, seconds: float, fold: int | None = None
) -> Check:
    check_id = _check_id((maker.fingerprint, index), seconds, study)
    member = StudyCheck(maker.name(study.seed, index), check_id, "artificial", fold)
    return Check(member, partial(maker.generate, study.seed, index), seconds, study.seed)


def with_folds(
    study: Study, checks: Sequence[Check], workspace: Workspace
) -> tuple[list[Check], list[Check]]:
    """The real checks with their outer folds, and the checks of the artificial instances.

    Each fold's generator never sees that fold's real instances. The generators take turns.
    """
    assert study.feasibility
    instances = [each.make_instance() for each in checks]
    verdicts = known_verdicts(workspace, say)
    real = pd.DataFrame(
        {
            "instance_id": [each.instance_id for each in instances],
            "verdict": [verdicts[each.member.check_id] for each in checks],
        }
    )
    folds = assign_folds(real, study.seed).tolist()
    generators = _fit_generators(instances, folds) if study.feasibility.generate else []
    seconds = study.feasibility.seconds
    artificial = [
        artificial_check(study, generators[index % FOLDS], index, seconds, index % FOLDS)
        for index in range(study.feasibility.generate if generators else 0)
    ]
    folded = [
        each._replace(member=each.member._replace(fold=fold))
        for each, fold in zip(checks, folds, strict=True)
    ]
    return folded, artificial


def checking_work(workspace: Workspace, title: str, checks: Sequence[Check]) -> Work:
    """The checks that are missing. A few are made at once, to tell how long the rest will take."""
    known = known_verdicts(workspace, say) if checks else {}
    by_id = {each.member.check_id: each for each in checks}
    missing = [each for check_id, each in by_id.items() if check_id not in known]
    land = partial(_land, workspace)
    pilots: list[_Checked] = []
    seconds: list[float] = []
    while missing and len(seconds) < _PILOTS and sum(seconds) < _PILOT_SECONDS:
        pilots.append(_check(missing.pop(), Event()))
        seconds.append(pilots[-1][1].cpu_seconds)
    land(pilots)
    # A few slow checks take most of the time, and one of them is what ends the pilots early.
    # Counting that one would overstate their share.
    if sum(seconds) >= _PILOT_SECONDS and len(seconds) > 1:
        seconds.pop()
    mean = _SETUP_SECONDS + sum(seconds) / max(1, len(seconds))
    return Work(title, partial(for_a_while, _check), land, missing, [mean] * len(missing))


def _fit_generators(instances: Sequence[Instance], folds: Sequence[int]) -> list[Generator]:
    """One for each fold; none if the instances do not allow it, which need not sink the study."""
    try:
        generators = [
            Generator([each for each, own in zip(instances, folds, strict=True) if own != fold])
            for fold in range(FOLDS)
        ]
        for generator in generators:
            generator.features(seed=0, index=0)
    except InputError as error:
        say(f"no artificial instance is generated: {error}")
        return []
    return generators


def _check_id(instance_key: object, seconds: float, study: Study) -> str:
    return hash_key(instance_key, checker.VERSION, float(seconds), study.seed)


def _itself(instance: Instance) -> Instance:
    return instance


def _check(check: Check, stop: Event) -> _Checked:
    instance = check.make_instance()
    verdict = checker.check(instance, check.seconds, check.seed, stop=stop)
    return instance_row(instance), _record(check, instance, verdict)


def _land(workspace: Workspace, checked: Sequence[_Checked]) -> None:
    land_instances(workspace, [counts for counts, _ in checked])
    land_verdicts(workspace, [record for _, record in checked])


def _record(check: Check, instance: Instance, verdict: checker.Verdict) -> VerdictRecord:
    return VerdictRecord(
        check_id=check.member.check_id,
        instance_id=instance.instance_id,
        check_version=str(checker.VERSION),
        seconds=check.seconds,
        seed=check.seed,
        product_version=__version__,
        finished_at=datetime.now(UTC),
        verdict=verdict.verdict,
        method=verdict.method,
        reason=verdict.reason,
        is_settled_by_counting=verdict.is_settled_by_counting,
        is_constructed=verdict.is_constructed,
        cpu_seconds=verdict.cpu_seconds,
        # The seed gives an artificial instance and its witness again, so neither is stored.
        witness=verdict.witness if check.member.origin == "real" else None,
    )
