"""What a run of a solver or a sampler gives, whoever's it is."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from cbctt.solver.timetable import Timetable
from cbctt.solver.validator import Validation


class Progress(NamedTuple):
    """The best cost so far."""

    iterations: int | None
    cpu_seconds: float
    cost: int


class Plateau(NamedTuple):
    position: int
    cost: int
    size: int
    iterations: int
    cpu_seconds: float
    timetable_hash: int


@dataclass(frozen=True)
class Result:
    algorithm: str
    seed: int | None
    iterations: int | None
    """None for an outside solver."""
    cpu_seconds: float | None
    timetable: Timetable | None = field(default=None, repr=False)
    """The best feasible timetable found, if any was."""
    validation: Validation | None = None
    reason: str | None = None
    """Why there is no timetable, or what else went wrong."""
    failure: Literal["no_timetable", "infeasible", "unreadable", "crashed", "overran"] = field(
        default="no_timetable", repr=False
    )
    wall_seconds: float | None = field(default=None, repr=False)
    progress: tuple[Progress, ...] = field(default=(), repr=False)
    plateaus: tuple[Plateau, ...] = field(default=(), repr=False)
    """What a sampler recorded."""

    @property
    def is_feasible(self) -> bool:
        return self.timetable is not None

    @property
    def outcome(self) -> str:
        return "feasible" if self.is_feasible else self.failure

    @property
    def cost(self) -> int | None:
        return self.validation.cost if self.validation else None

    @property
    def first_cost(self) -> int | None:
        """The cost of the constructed timetable."""
        return self.progress[0].cost if self.progress else None
