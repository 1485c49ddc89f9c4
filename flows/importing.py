"""Adds runs that were made elsewhere to a study. They stay in it when it runs again."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import NamedTuple, TypeAlias

from duckdb import DuckDBPyConnection

from cbctt.flows.console import say
from cbctt.flows.fitting import fit_solver_models
from cbctt.flows.imported_runs import by_name, timetable_runs, trace_runs
from cbctt.flows.records import enrol
from cbctt.flows.reporting import update_report
from cbctt.flows.sources import check_storable, files_in, read_sources, resolve_source
from cbctt.solver.errors import InputError
from cbctt.solver.formats.instance_reader import read_instance
from cbctt.solver.instance import Instance
from cbctt.solver.search.algorithms import ALGORITHMS
from cbctt.solver.search.budget import Budget
from cbctt.warehouse.inventory import KnownStudy, known_study
from cbctt.warehouse.landing import (
    IMPORTS_ONLY,
    RunRecord,
    StudyBudget,
    StudyRecord,
    StudyRun,
    land_runs,
    land_study,
)
from cbctt.warehouse.refresh import refresh
from cbctt.warehouse.results import finish_study
from cbctt.warehouse.status import holding_study
from cbctt.warehouse.workspace import Workspace

Paths: TypeAlias = Sequence[str | PathLike[str]]

_RUNS_PER_FILE = 500


class Imported(NamedTuple):
    outcomes: dict[str, int]
    """How many of the runs read had each outcome."""
    skipped: tuple[str, ...]
    """What was wrong with each file that is left out."""


class _Import(NamedTuple):
    name: str
    files: list[Path]
    read: Callable[[Path, Mapping[str, Instance]], Iterable[RunRecord]]
    budgets: Sequence[Budget] = ()


def import_timetables(
    paths: Paths,
    solver: str,
    *,
    study: str = "imported",
    instances: Paths = (),
    seconds: float | None = None,
    workspace: str | PathLike[str] = ".",
) -> Imported:
    """Validate and store each timetable as a run of `solver`, whose budget was `seconds`."""
    budget = None if seconds is None else float(Budget(seconds, "seconds").amount)
    job = _Import(solver, _files(paths, (".sol", ".out")), partial(timetable_runs, solver, budget))
    return _import(job, study, instances, Workspace(Path(workspace)))


def import_traces(
    paths: Paths,
    sampler: str,
    *,
    study: str = "imported",
    instances: Paths = (),
    seconds: Sequence[float] = (),
    iterations: Sequence[int] = (),
    workspace: str | PathLike[str] = ".",
) -> Imported:
    """Store plateau traces as runs of `sampler`, with networks for each budget or for the whole."""
    budgets = Budget.several(seconds, iterations)
    read = partial(trace_runs, sampler, "seconds" if seconds else "iterations")
    job = _Import(sampler, _files(paths, (".csv", ".tsv", ".parquet")), read, budgets)
    return _import(job, study, instances, Workspace(Path(workspace)))


def _import(job: _Import, study: str, sources: Paths, workspace: Workspace) -> Imported:
    with holding_study(workspace, study, say):
        empty = KnownStudy(StudyRecord(study, IMPORTS_ONLY, 0, [], [], []), is_finished=True)
        record, was_finished = known_study(workspace, study, say) or empty
        _check_name(job.name, record)
        instances, skipped = _instances(record, sources, workspace)
        named, runs = by_name(instances), {}
        for path in job.files:
            try:
                check_storable(path)
                runs[str(path)] = list(job.read(path, named))
            except InputError as error:
                skipped.append(str(error))
        if not runs:
            raise InputError("\n".join(skipped))
        records = [run for of_file in runs.values() for run in of_file]
        record = _with_runs(record, job, runs)
        members = {
            each.instance: each for each in (*record.instances, *enrol(workspace, instances))
        }
        for first in range(0, len(records), _RUNS_PER_FILE):
            land_runs(workspace, records[first : first + _RUNS_PER_FILE])
        land_study(workspace, replace(record, instances=[members[n] for n in sorted(members)]))

        def fit(connection: DuckDBPyConnection) -> None:
            fit_solver_models(connection, study, record.seed)
            if was_finished or record.definition == IMPORTS_ONLY:
                finish_study(connection, study)

        skipped += map(str, refresh(workspace, fit, say).set_aside)
    update_report(workspace)
    return Imported(dict(Counter(run.outcome for run in records)), tuple(skipped))


def _files(paths: Paths, suffixes: Sequence[str]) -> list[Path]:
    given = [Path(path).resolve() for path in ([paths] if isinstance(paths, str | Path) else paths)]
    for path in given:
        if not path.exists():
            raise InputError("there is no such file or folder", path)
    if files := list(dict.fromkeys(file for path in given for file in files_in(path, suffixes))):
        return files
    raise InputError(f"there is no {' or '.join(suffixes)} file in {', '.join(map(str, given))}")


def _check_name(name: str, record: StudyRecord) -> None:
    declared = (json.loads(record.definition) or {}).get("solvers", {})
    if name in (*declared, *(each.name for each in ALGORITHMS)):
        raise InputError(f'"{name}" is taken by a solver or sampler that cbctt runs; use another')


def _instances(
    record: StudyRecord, sources: Paths, workspace: Workspace
) -> tuple[dict[Path, Instance], list[str]]:
    """Those given, and those of the study whose files are still as they were."""
    instances: dict[Path, Instance] = {}
    skipped: list[str] = []
    if sources:
        listed = [sources] if isinstance(sources, str | Path) else sources
        resolved = [resolve_source(str(source), Path()) for source in listed]
        instances, skipped, _ = read_sources(resolved, (), workspace.root)
    if record.definition != IMPORTS_ONLY:
        # Its file says what belongs to the study, so its next run would drop any other.
        own = {(member.instance, member.instance_id) for member in record.instances}
        instances = {
            p: each for p, each in instances.items() if (each.name, each.instance_id) in own
        }
    given = {each.name for each in instances.values()}
    for member in record.instances:
        with suppress(InputError):
            instance = read_instance(member.path)
            if member.instance not in given and instance.instance_id == member.instance_id:
                instances[Path(member.path)] = instance
    if not instances:
        raise InputError(
            f'no study "{record.study}" with instances is here; name one with --study, '
            "or the instances with --instances"
        )
    return instances, skipped


def _with_runs(
    record: StudyRecord, job: _Import, runs: Mapping[str, Sequence[RunRecord]]
) -> StudyRecord:
    """What came from the same files before gives way."""
    members = [m for m in record.runs if m.imported_as == job.name and m.source not in runs]
    members += [
        StudyRun(
            run.instance_id, run.run_id, run.kind, 0, run.budget, run.budget_unit, job.name, path
        )
        for path, of_file in runs.items()
        for run in of_file
    ]
    if len({(each.role, each.budget, each.budget_unit) for each in members}) > 1:
        raise InputError(
            f'{record.study} has runs of "{job.name}" with another kind of budget, which would be '
            "pooled with these; use another name"
        )
    counts: Counter[str] = Counter()
    for place, member in enumerate(members):
        members[place] = member._replace(run_index=counts[member.instance_id])
        counts[member.instance_id] += 1
    budgets = [each for each in record.budgets if each.sampler != job.name]
    if members[0].role == "sampler":
        earlier = [each for each in record.budgets if each.sampler == job.name]
        budgets += _trace_budgets(job, earlier, runs)
    others = [member for member in record.runs if member.imported_as != job.name]
    return replace(record, runs=[*others, *members], budgets=budgets)


def _trace_budgets(
    job: _Import, earlier: Sequence[StudyBudget], runs: Mapping[str, Sequence[RunRecord]]
) -> list[StudyBudget]:
    """Those asked for, or else one that takes in every trace whole."""
    if job.budgets:
        return [StudyBudget(job.name, each.amount, each.unit) for each in job.budgets]
    ends: list[float] = [run.iterations or 0 for of_file in runs.values() for run in of_file]
    ends += [each.budget for each in earlier if each.budget_unit == "iterations"]
    return [StudyBudget(job.name, max(ends), "iterations")]
