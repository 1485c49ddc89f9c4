"""What a study consists of. Each class is a table of the study file."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StrictInt,
    model_validator,
)

from cbctt.solver.errors import InputError, suggest
from cbctt.solver.outside import OutsideSolver, split_command
from cbctt.solver.search.algorithms import ALGORITHMS, find_algorithm
from cbctt.solver.search.budget import Budget
from cbctt.solver.search.parameters import Parameters

MAX_RUNS = 100_000

T = TypeVar("T")


class MisplacedError(InputError):
    """A fault that only the study as a whole shows, with the keys under which it lies."""

    def __init__(self, cause: str, *keys: str) -> None:
        super().__init__(cause)
        self.keys = keys


def _split(command: Any) -> Any:
    return split_command(command) if isinstance(command, str) else command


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


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Sampling(_Table):
    samplers: Some[Sampler] = ["ils_neutral", "ils_strict"]
    runs: Runs = 50
    seconds: Some[Amount] | None = None
    iterations: Some[Amount] | None = None

    @property
    def budgets(self) -> list[Budget]:
        """Shortest first."""
        if self.iterations and self.seconds:
            raise InputError("give seconds or iterations, not both")
        if self.iterations:
            return sorted(Budget(amount, "iterations") for amount in self.iterations)
        return sorted(Budget(amount, "seconds") for amount in self.seconds or [0.25, 0.5, 1, 1.5])

    @model_validator(mode="after")
    def _has_budgets(self) -> Self:
        _ = self.budgets
        return self


class Solving(_Table):
    solvers: Some[str] = ["hls", "hls_strict", "sa"]
    runs: Runs = 5
    seconds: Amount | None = None
    iterations: Amount | None = None

    @property
    def budget(self) -> Budget:
        return Budget.either(self.seconds, self.iterations, 15)

    @model_validator(mode="after")
    def _has_budget(self) -> Self:
        _ = self.budget
        return self


class Feasibility(_Table):
    generate: Annotated[StrictInt, Field(ge=0, le=1_000_000)] = 1_000
    """How many artificial instances."""
    seconds: Seconds = 5
    """The most that the check of an artificial instance may take."""
    real_seconds: Seconds = 10
    repeats: Annotated[StrictInt, Field(ge=1, le=1_000)] = 30
    """How often each model is trained, on a new sample each time."""


class Outside(_Table):
    """Somebody else's solver."""

    command: Annotated[tuple[str, ...], BeforeValidator(_split), AfterValidator(split_command)]
    files: Annotated[list[str], BeforeValidator(_as_list)] = []
    """Files and folders that count towards its version."""
    format: Literal["ctt", "ectt"] = "ctt"
    grace_seconds: Annotated[Amount, Field(ge=0, le=1e6)] = 5


class Cluster(_Table):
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


class Study(_Table):
    name: Annotated[str, Field(min_length=1)]
    instances: Some[Annotated[str, Field(min_length=1)]]
    """Files, folders and families."""
    exclude: Annotated[list[str], BeforeValidator(_as_list)] = []
    seed: Annotated[StrictInt, Field(ge=0, le=2**32)] = 0
    sampling: Sampling | None = None
    solving: Solving | None = None
    feasibility: Feasibility | None = None
    parameters: Parameters = Parameters()
    solvers: dict[str, Outside] = {}
    cluster: Annotated[Cluster | None, Field(exclude=True)] = None
    """Where a study runs is no part of what it is."""

    @model_validator(mode="after")
    def _knows_its_solvers(self) -> Self:
        ours = [each.name for each in ALGORITHMS if each.kind == "solver"]
        for name in self.solvers:
            if any(name == each.name for each in ALGORITHMS):
                raise MisplacedError(f'"{name}" is the name of one of ours', "solvers", name)
            if not self.solving or name not in self.solving.solvers:
                continue
            if self.solving.budget.unit != "seconds":
                cause = f"{name} is an outside solver, and needs a budget in seconds"
                raise MisplacedError(cause, "solving", "iterations")
        for name in self.solving.solvers if self.solving else []:
            if name not in (known := [*ours, *self.solvers]):
                hint = suggest(name, known) or f"; choose from {', '.join(known)}"
                raise MisplacedError(f'there is no solver "{name}"{hint}', "solving", "solvers")
        return self

    def outside_solver(self, name: str, folder: Path) -> OutsideSolver:
        """As its files are now. `folder` is that of the study file."""
        table = self.solvers[name]
        solver = OutsideSolver.declare(name, table.command, folder, table.files)
        return replace(solver, format=table.format, grace_seconds=table.grace_seconds)
