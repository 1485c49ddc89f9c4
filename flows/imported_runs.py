"""Turns a user's timetables and traces into runs."""

import hashlib
import re
import unicodedata
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from cbctt import __version__
from cbctt.flows.plan import hash_key
from cbctt.flows.records import run_record
from cbctt.flows.trace_file import read_traces
from cbctt.solver.errors import InputError, suggest
from cbctt.solver.formats.text import read_text
from cbctt.solver.instance import Instance
from cbctt.solver.judging import judge
from cbctt.solver.result import Result
from cbctt.warehouse.landing import RunRecord


def timetable_runs(
    solver: str, seconds: float | None, path: Path, instances: Mapping[str, Instance]
) -> Iterator[RunRecord]:
    instance = _instance_of(path, instances)
    result = judge(Result(solver, None, None, None), instance, path)
    if result.outcome == "unreadable":
        raise InputError(str(result.reason))
    key = _key(instance, solver, str(path), read_text(path), seconds)
    yield run_record(result, **key, kind="solver", budget=seconds, budget_unit="seconds")


def trace_runs(
    sampler: str, unit: str, path: Path, instances: Mapping[str, Instance]
) -> Iterator[RunRecord]:
    for name, run, plateaus in read_traces(path):
        if (instance := instances.get(_folded(name))) is None:
            known = [each.name for each in instances.values()]
            raise InputError(f'the study has no instance "{name}"{suggest(name, known)}', path)
        is_timed = "cpu_seconds" in (plateaus.dtype.names or ())
        if unit == "seconds" and not is_timed:
            raise InputError('budgets in seconds need the column "cpu_seconds"', path)
        content = hashlib.sha256(plateaus.tobytes()).hexdigest()
        yield RunRecord(
            **_key(instance, sampler, str(path), name, run, content, unit),
            kind="sampler",
            algorithm=sampler,
            seed=None,
            budget=None,
            budget_unit=unit,
            product_version=__version__,
            finished_at=datetime.now(UTC),
            is_feasible=True,
            outcome="feasible",
            cost=int(plateaus["cost"].min()),
            iterations=int(plateaus["iterations"][-1]),
            cpu_seconds=float(plateaus["cpu_seconds"][-1]) if is_timed else None,
            plateaus=plateaus,
        )


def by_name(instances: Mapping[Path, Instance]) -> dict[str, Instance]:
    named = {_folded(each.name): each for each in instances.values()}
    if len(named) < len(instances):
        raise InputError("two instances have names that differ only in letter case")
    return named


def _instance_of(path: Path, instances: Mapping[str, Instance]) -> Instance:
    """The one with the longest name among the words of the file's name, or else of its folder's."""
    for text in map(_folded, (path.stem, path.parent.name)):
        found = [n for n in instances if re.search(rf"(?<![^\W_]){re.escape(n)}(?![^\W_])", text)]
        longest = max(found, key=len, default=None)
        if longest is not None and all(name in longest for name in found):
            return instances[longest]
    raise InputError("neither its name nor its folder's names one instance of the study", path)


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def _key(instance: Instance, *parts: object) -> dict[str, Any]:
    run_id = hash_key(instance.instance_id, *parts)
    return {
        "run_id": run_id,
        "series_id": run_id,
        "instance_id": instance.instance_id,
        "algorithm_version": "imported",
        "parameters": "{}",
        "cpu_model": None,
    }
