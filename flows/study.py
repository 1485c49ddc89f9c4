"""What a study consists of. Each class is a table of the study file."""

from typing import Annotated, Any, Self, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StrictInt,
    model_validator,
)

from cbctt.solver.errors import InputError
from cbctt.solver.search.algorithms import find_algorithm
from cbctt.solver.search.budget import Budget
from cbctt.solver.search.parameters import Parameters

MAX_RUNS = 100_000

T = TypeVar("T")


def _as_list(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


def _distinct(values: list[T]) -> list[T]:
    return list(dict.fromkeys(values))


Some = Annotated[list[T], BeforeValidator(_as_list), Field(min_length=1), AfterValidator(_distinct)]
"""One value, or a list of them."""

Sampler = Annotated[str, AfterValidator(lambda name: find_algorithm(name, "sampler").name)]
Solver = Annotated[str, AfterValidator(lambda name: find_algorithm(name, "solver").name)]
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
    solvers: Some[Solver] = ["hls", "hls_strict", "sa"]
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
