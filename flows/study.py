"""What a study consists of. Each class is a table of the study file."""

# ruff: noqa: RUF012 - pydantic copies a mutable default for each table.

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, Self, TypeVar

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    StrictInt,
    ValidationInfo,
    field_validator,
    model_validator,
)

from cbctt.flows.toml_file import MisplacedError, Table, misplaced
from cbctt.solver.errors import InputError, suggest
from cbctt.solver.outside import OutsideSolver, check_values, split_command
from cbctt.solver.search.algorithms import ALGORITHMS, find_algorithm
from cbctt.solver.search.budget import Budget
from cbctt.solver.search.parameters import Parameters
from cbctt.solver.search.space import Space, make_space
from cbctt.solver.span import Declared, Span

MAX_RUNS = 100_000

T = TypeVar("T")


def _as_list(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


def _distinct(values: list[T]) -> list[T]:
    return list(dict.fromkeys(values))


Some = Annotated[list[T], BeforeValidator(_as_list), Field(min_length=1), AfterValidator(_distinct)]
"""One value, or a list of them."""

Sampler = Annotated[str, AfterValidator(lambda name: find_algorithm(name, "sampler").name)]
Runs = Annotated[StrictInt, Field(ge=1, le=MAX_RUNS)]
Amount = Annotated[float, Field(strict=True)]
Seconds = Annotated[Amount, Field(gt=0, le=1e6)]
Sources = Some[Annotated[str, Field(min_length=1)]]
"""Files, folders and families."""
Arm = Literal["given", "random", "selected", "structured"]


class Sampling(Table):
    samplers: Some[Sampler] = ["ils_neutral", "ils_strict"]
    runs: Runs = 50
    seconds: Some[Amount] | None = None
    iterations: Some[Amount] | None = None

    @property
    def budgets(self) -> list[Budget]:
        """Shortest first."""
        given = Budget.several(self.seconds or (), self.iterations or ())
        return given or Budget.several([0.25, 0.5, 1, 1.5], ())

    @model_validator(mode="after")
    def _has_budgets(self) -> Self:
        _ = self.budgets
        return self


class _Budgeted(Table):
    seconds: Amount | None = None
    iterations: Amount | None = None
    DEFAULT_SECONDS: ClassVar[float]

    @property
    def budget(self) -> Budget:
        return Budget.either(self.seconds, self.iterations, self.DEFAULT_SECONDS)

    @model_validator(mode="after")
    def _has_budget(self) -> Self:
        _ = self.budget
        return self


class Solving(_Budgeted):
    DEFAULT_SECONDS = 15
    solvers: Some[str] = ["hls", "hls_strict", "sa"]
    runs: Runs = 5


class Tuning(_Budgeted):
    DEFAULT_SECONDS = 1
    solver: str = "hls"
    arms: Some[Arm] = ["given"]
    """The solver is tuned once for each of these sets of instances."""
    runs: Runs = 1_000
    """The most that an arm may spend."""
    trial_runs: Runs = 36
    """Those of a trial that is never dropped."""
    trials_at_once: Annotated[StrictInt, Field(ge=1, le=1_000)] = 6
    test: Sources | None = None
    """Without it, a third of the study's instances are held out."""
    test_runs: Runs = 5
    space: dict[str, dict[str, Span]] = {}
    """By part and parameter, in place of the usual span."""

    @model_validator(mode="after")
    def _affords_a_trial(self) -> Self:
        if self.runs < 2 * self.trial_runs:
            raise InputError(
                f"runs must be at least twice trial_runs, so {2 * self.trial_runs:,}: "
                "enough for the default and one trial"
            )
        return self


class Feasibility(Table):
    generate: Annotated[StrictInt, Field(ge=0, le=1_000_000)] = 1_000
    """How many artificial instances."""
    seconds: Seconds = 5
    """The most that the check of an artificial instance may take."""
    real_seconds: Seconds = 10
    repeats: Annotated[StrictInt, Field(ge=1, le=1_000)] = 30
    """How often each model is trained, on a new sample each time."""


class Outside(Table):
    """Somebody else's solver."""

    parameters: dict[Annotated[str, Field(pattern=r"^\w+$")], Declared] = {}
    command: tuple[str, ...]
    files: Annotated[list[str], BeforeValidator(_as_list)] = []
    """Files and folders that count towards its version."""
    format: Literal["ctt", "ectt"] = "ctt"
    grace_seconds: Annotated[Amount, Field(ge=0, le=1e6)] = 5

    @field_validator("command", mode="wrap")
    @classmethod
    def _split(cls, command: Any, as_words: Callable[[Any], Any], info: ValidationInfo) -> Any:
        words = command if isinstance(command, str) else as_words(command)
        return split_command(words, info.data.get("parameters", ()))


class Cluster(Table):
    address: str | None = None
    """Of a Dask scheduler that is running."""
    class_: Annotated[str | None, Field(alias="class")] = None
    """Or what starts one for the study, such as `dask_jobqueue.SLURMCluster`."""
    options: dict[str, Any] = {}
    """That class's arguments."""
    adapt: dict[str, Any] = {}
    """The arguments of its method `adapt`."""

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if (self.address is None) == (self.class_ is None):
            raise InputError("give an address or a class, one of the two")
        if self.address and (self.options or self.adapt):
            raise InputError("options and adapt go with a class, not with an address")
        return self


class Study(Table):
    name: Annotated[str, Field(min_length=1)]
    instances: Sources
    exclude: Annotated[list[str], BeforeValidator(_as_list)] = []
    seed: Annotated[StrictInt, Field(ge=0, le=2**32)] = 0
    sampling: Sampling | None = None
    solving: Solving | None = None
    feasibility: Feasibility | None = None
    tuning: Tuning | None = None
    parameters: Parameters = Parameters()
    solvers: dict[str, Outside] = {}
    cluster: Annotated[Cluster | None, Field(exclude=True)] = None
    """Where a study runs is no part of what it is."""

    @model_validator(mode="before")
    @classmethod
    def _spells_our_solvers(cls, study: Any) -> Any:
        """In any letter case, unless an outside solver has just that name."""
        if not isinstance(study, dict) or not isinstance(
            declared := study.get("solvers", {}), dict
        ):
            return study

        def spelt(name: Any) -> Any:
            if isinstance(name, list):
                return list(map(spelt, name))
            ours = (each.name for each in ALGORITHMS if each.name == str(name).lower())
            return name if str(name) in declared else next(ours, name)

        for table, key in (("solving", "solvers"), ("tuning", "solver")):
            if isinstance(keys := study.get(table), dict) and key in keys:
                study = {**study, table: {**keys, key: spelt(keys[key])}}
        return study

    @model_validator(mode="after")
    def _knows_its_solvers(self) -> Self:
        known = [*(each.name for each in ALGORITHMS if each.kind == "solver"), *self.solvers]
        for name in self.solvers:
            if any(name == each.name for each in ALGORITHMS):
                raise MisplacedError(f'"{name}" is the name of one of ours', "solvers", name)
        for name, budget, table, key in self._solver_uses():
            if name not in known:
                hint = suggest(name, known) or f"; choose from {', '.join(known)}"
                raise MisplacedError(f'there is no solver "{name}"{hint}', table, key)
            if name in self.solvers and budget.unit != "seconds":
                cause = f"{name} is an outside solver, and needs a budget in seconds"
                raise MisplacedError(cause, table, "iterations")
        return self

    @model_validator(mode="after")
    def _knows_its_parameters(self) -> Self:
        for name, values in self.parameters.outside.items():
            with misplaced("parameters", "outside", name):
                if name not in self.solvers:
                    raise InputError(f'[parameters] are given for the undeclared solver "{name}"')
                check_values(name, self.solvers[name].parameters, values)
        if self.tuning:
            with misplaced("tuning", "space" if self.tuning.space else "solver"):
                self.tuning_space()
        return self

    def tuning_space(self) -> Space:
        assert self.tuning
        name = self.tuning.solver
        declared = self.solvers[name].parameters if name in self.solvers else None
        return make_space(name, declared, self.parameters, self.tuning.space)

    def outside_solvers(self, folder: Path) -> dict[str, OutsideSolver]:
        """Those that the study runs."""
        used = {name for name, *_ in self._solver_uses()}
        return {name: self.outside_solver(name, folder) for name in self.solvers if name in used}

    def _solver_uses(self) -> Iterator[tuple[str, Budget, str, str]]:
        """Each solver to run, with its budget and the table and key that name it."""
        if self.solving:
            for name in self.solving.solvers:
                yield name, self.solving.budget, "solving", "solvers"
        if self.tuning:
            yield self.tuning.solver, self.tuning.budget, "tuning", "solver"

    def outside_solver(self, name: str, folder: Path) -> OutsideSolver:
        """As its files are now. `folder` is that of the study file."""
        table = self.solvers[name]
        solver = OutsideSolver.declare(name, table.command, folder, table.files, table.parameters)
        return replace(solver, format=table.format, grace_seconds=table.grace_seconds)
