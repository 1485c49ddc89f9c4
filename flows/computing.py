"""Takes a study from its files to landed runs and verdicts."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from cbctt.flows.batches import run_in_batches, run_in_rounds
from cbctt.flows.checking import checking_work, real_checks, with_folds
from cbctt.flows.console import describe_duration, say
from cbctt.flows.fitting import model_seconds
from cbctt.flows.membership import study_record
from cbctt.flows.plan import plan_runs
from cbctt.flows.records import enrol
from cbctt.flows.searching import searching_work
from cbctt.flows.sources import read_sources
from cbctt.flows.study import Study
from cbctt.flows.watching import Watcher
from cbctt.flows.work import Crew
from cbctt.solver.errors import InputError
from cbctt.solver.feasibility.screening import screen
from cbctt.solver.instance import Instance
from cbctt.solver.kernels.jit import announce_compiling
from cbctt.solver.outside import OutsideSolver
from cbctt.solver.wording import amount
from cbctt.warehouse.inventory import known_runs, known_study
from cbctt.warehouse.landing import StudyRecord, land_study
from cbctt.warehouse.workspace import Workspace

if TYPE_CHECKING:
    from cbctt.flows.tuning.tuner import Tuner

_REFRESH_SECONDS = 15


class StudyInputs(NamedTuple):
    instances: dict[Path, Instance]
    test: dict[Path, Instance]
    """Those that a tuning study names for its test."""
    skipped: list[str]


class Computed(NamedTuple):
    runs: int
    is_new: bool
    """Whether anything has landed."""
    parameter_files: Sequence[Path]


def read_inputs(study: Study, workspace: Workspace) -> StudyInputs:
    own = read_sources(study.instances, study.exclude, workspace.root)
    say(f"{study.name}: {amount(len(own.instances), 'instance')}")
    inputs, idle = StudyInputs(own.instances, {}, own.skipped), own.idle_exclusions
    if study.tuning and study.tuning.test:
        test = read_sources(study.tuning.test, study.exclude, workspace.root)
        ids = {each.name: each.instance_id for each in own.instances.values()}
        for path, each in test.instances.items():
            if ids.get(each.name, each.instance_id) != each.instance_id:
                raise InputError("a different instance of the study has the same name", path)
        skipped = list(dict.fromkeys(own.skipped + test.skipped))
        inputs = StudyInputs(own.instances, test.instances, skipped)
        idle = [name for name in idle if name in test.idle_exclusions]
    for problem in inputs.skipped:
        say(f"skipped {problem}")
    if idle:
        say(f"there is nothing to exclude by the name {' or '.join(idle)}")
    return inputs


def compute(
    study: Study,
    folder: Path,
    inputs: StudyInputs,
    workspace: Workspace,
    crew: Crew,
    watcher: Watcher,
) -> Computed:
    """Land the study and what it lacks. `folder` is that of the study file."""
    instances, outside = list(inputs.instances.values()), study.outside_solvers(folder)
    names = {each.name for each in instances}
    tested = {path: each for path, each in inputs.test.items() if each.name not in names}
    members = enrol(workspace, inputs.instances | tested)
    with announce_compiling(say):
        impossible = _refuted(instances)
        possible = [each for each in instances if each not in impossible]
        plan = plan_runs(study, possible, known_runs(workspace, say), outside, crew.cpu_model)
        if plan.members:
            say(f"{amount(len(plan.members), 'run')}, {len(plan.missing):,} to compute")
        # The real instances' verdicts come first: they decide the folds, and so the generators.
        real = real_checks(study, instances if study.feasibility else impossible)
        run_in_batches(checking_work(workspace, "checking real instances", real), crew)
        real, artificial = with_folds(study, real, workspace) if study.feasibility else (real, [])
        tuner = _tuner(study, inputs, outside, workspace, crew) if study.tuning else None
        stages = [
            searching_work(workspace, plan.missing),
            checking_work(workspace, "generating and checking", artificial),
        ]
    known = known_study(workspace, study.name, say)
    checks = [each.member for each in (*real, *artificial)]
    fixed = study_record(study, members, plan.members, checks, known.record if known else None)

    def record() -> StudyRecord:
        return tuner.added_to(fixed) if tuner else fixed

    jobs = sum(len(stage.jobs) for stage in stages) + (tuner.runs_left if tuner else 0)
    if is_new := bool(jobs) or known != (record(), True):
        land_study(workspace, record())
        cpu_seconds = model_seconds(study) + (tuner.seconds_left if tuner else 0)
        seconds = sum(stage.duration(crew.workers) for stage in stages) + cpu_seconds / crew.workers
        duration = describe_duration(seconds + _REFRESH_SECONDS)
        say(f"this will take about {duration} on {amount(crew.workers, 'worker')}")
        watcher.expect(jobs)
    for stage in stages:
        run_in_batches(stage, crew, watcher.note_landed)
    if tuner is None:
        return Computed(len(plan.missing), is_new, ())
    if tuner.runs_left:
        rounds = tuner.rounds(lambda: land_study(workspace, record()))
        run_in_rounds("tuning", rounds, tuner.seconds_left, crew, watcher.note_landed)
        watcher.expect(0)
    return Computed(len(plan.missing) + tuner.computed_runs, is_new, tuner.write_parameter_files())


def _tuner(
    study: Study,
    inputs: StudyInputs,
    outside: dict[str, OutsideSolver],
    workspace: Workspace,
    crew: Crew,
) -> "Tuner":
    # Optuna is an extra.
    from cbctt.flows.tuning.arms import choose_instances
    from cbctt.flows.tuning.tuner import Tuner

    given, test = list(inputs.instances.values()), list(inputs.test.values())
    arms = choose_instances(study, given, test, workspace, crew)
    sizes = (f"{arm} on {amount(len(its), 'instance')}" for arm, its in arms.training.items())
    say(f"tuning {', '.join(sizes)}; the test has {amount(len(arms.test), 'instance')}")
    return Tuner(study, arms, outside, workspace, crew)


def _refuted(instances: Iterable[Instance]) -> list[Instance]:
    impossible = []
    for instance in instances:
        if reason := screen(instance):
            say(f"{instance.name} is infeasible, so it is not searched: {reason}")
            impossible.append(instance)
    return impossible
