"""The settings of the solvers and samplers. But for `anneal`, the defaults are Müller's."""

from dataclasses import dataclass, field, fields
from numbers import Integral
from typing import Any, cast

import numpy as np

from cbctt.solver.arguments import of_type, real_number
from cbctt.solver.errors import InputError
from cbctt.solver.span import Span, Value

_WEIGHTS = Span(choices=(0, 0.03, 0.1, 0.3, 1, 3))


def _setting(default: float, least: float = 0, most: float = 1e12, tune: Span | None = None) -> Any:
    """`least` and `most` are what it may be, and `tune` is what a tuner tries unless told."""
    return field(default=default, metadata={"range": (least, most), "span": tune})


def _switch(default: bool) -> Any:
    return _setting(default, 0, 1, Span(choices=(False, True)))


def _ratios(low: float, high: float) -> Span:
    return Span(low=low, high=high, log=True)


@dataclass(frozen=True, kw_only=True)
class _Settings:
    def __post_init__(self) -> None:
        for setting in fields(self):
            least, most = setting.metadata["range"]
            given = getattr(self, setting.name)
            is_switch = setting.type is bool and isinstance(given, bool | np.bool_)
            value = bool(given) if is_switch else real_number(given, setting.name)
            is_whole = isinstance(given, Integral) and not is_switch
            if not least <= value <= most:
                raise InputError(f"{setting.name} must be from {least:g} to {most:g}, not {given}")
            object.__setattr__(self, setting.name, int(value) if is_whole else value)


@dataclass(frozen=True, kw_only=True)
class Construction(_Settings):
    max_idle: int = _setting(100_000, 1)
    """Under a budget in iterations, give up after this many steps that place no more lectures."""


@dataclass(frozen=True, kw_only=True)
class Phase(_Settings):
    """How often a phase draws each of the six moves."""

    time_weight: float = _setting(1.0, tune=_WEIGHTS)
    room_weight: float = _setting(1.0, tune=_WEIGHTS)
    lecture_weight: float = _setting(1.0, tune=_WEIGHTS)
    room_stability_weight: float = _setting(1.0, tune=_WEIGHTS)
    working_days_weight: float = _setting(1.0, tune=_WEIGHTS)
    compactness_weight: float = _setting(0.1, tune=_WEIGHTS)

    def __post_init__(self) -> None:
        super().__post_init__()
        if not any(self.weights):
            raise InputError("at least one move needs a weight above 0")

    @property
    def weights(self) -> tuple[float, ...]:
        return tuple(getattr(self, move.name) for move in fields(Phase))


@dataclass(frozen=True, kw_only=True)
class HillClimbing(Phase):
    lecture_weight: float = _setting(0.1, tune=_WEIGHTS)
    max_idle: int = _setting(50_000, 1, tune=_ratios(1_000, 500_000))
    """Iterations without a strict improvement that end a climb."""


@dataclass(frozen=True, kw_only=True)
class GreatDeluge(Phase):
    upper_ratio: float = _setting(1.15, 1, 100, _ratios(1.01, 2))
    """The bound's start, as a multiple of the best cost."""
    least_margin: float = _setting(2.0)
    """After the first phase, the bound starts at least this far above the best cost."""
    lower_ratio: float = _setting(0.9, 0.01, 1, Span(low=0.5, high=0.99))
    """The bound's end, as a multiple of the best cost."""
    decay_iterations: float = _setting(7e6, 2, tune=_ratios(1e5, 1e8))
    """Each iteration multiplies the bound by 1 − 1 / this."""


@dataclass(frozen=True, kw_only=True)
class Annealing(Phase):
    temperature: float = _setting(2.5, 1e-6, tune=_ratios(0.3, 30))
    cooling_rate: float = _setting(0.82, 0.1, 1, Span(low=0.6, high=0.98))
    step_length: float = _setting(7.0, 1e-6, 1e6, _ratios(0.1, 30))
    """Iterations between coolings, as a multiple of the sum of the lectures' domain sizes."""
    idle_steps: float = _setting(7.0, 0.01, 30, _ratios(1, 30))
    """Cooling steps without a new best cost that end the phase."""
    reheat_ratio: float = _setting(1.7, 0, 10, Span(low=0.5, high=3))
    """A reheat undoes this many times `idle_steps` coolings."""
    fills_budget: bool = _switch(False)
    """In place of steps and reheats, cool once over what is left of the budget."""
    last_temperature: float = _setting(0.15, 1e-6, tune=_ratios(0.03, 0.6))
    """Where that cooling ends."""


@dataclass(frozen=True, kw_only=True)
class Phases(_Settings):
    """Which phases the hybrid search takes turns with."""

    hill_climbing: bool = _switch(True)
    great_deluge: bool = _switch(True)
    annealing: bool = _switch(True)

    def __post_init__(self) -> None:
        super().__post_init__()
        if not (self.hill_climbing or self.great_deluge or self.annealing):
            raise InputError("at least one phase must be true")


@dataclass(frozen=True, kw_only=True)
class Perturbation(Phase):
    strength: float = _setting(0.1, 0, 100)
    """The share of the way from a plateau's cost back up to the constructed cost."""
    max_iterations: int = _setting(50_000, 1)
    """The cap, for instances where that cost cannot be reached."""


@dataclass(frozen=True, kw_only=True)
class TwoStage(_Settings):
    """The settings of `anneal`."""

    first_temperature: float = _setting(1.15, 1e-6, tune=_ratios(0.4, 8))
    last_temperature: float = _setting(0.3, 1e-6, tune=_ratios(0.1, 0.8))
    """Of the first stage, on an instance with few curricula. Others get more."""
    first_room_temperature: float = _setting(0.22, 1e-6, tune=_ratios(0.1, 0.8))
    last_room_temperature: float = _setting(0.08, 1e-6, tune=_ratios(0.03, 0.2))
    room_share: float = _setting(0.1, 0, 1, _ratios(0.02, 0.6))
    """The second stage's share of the budget."""
    chain_share: float = _setting(0.5, 0, 1, Span(low=0, high=0.9))
    """The share of the second stage's moves that change periods."""
    pair_share: float = _setting(0.4, 0, 1, Span(low=0, high=0.9))
    """The share of the moves of periods that take along a lecture next to the first."""
    max_chain: int = _setting(8, 1, 1_000, _ratios(2, 32))
    """The most lectures in a Kempe chain."""


@dataclass(frozen=True, kw_only=True)
class Parameters:
    construction: Construction = field(default_factory=Construction)
    phases: Phases = field(default_factory=Phases)
    hill_climbing: HillClimbing = field(default_factory=HillClimbing)
    great_deluge: GreatDeluge = field(default_factory=GreatDeluge)
    annealing: Annealing = field(default_factory=Annealing)
    perturbation: Perturbation = field(default_factory=Perturbation)
    anneal: TwoStage = field(default_factory=TwoStage)
    outside: dict[str, dict[str, Value]] = field(default_factory=dict, hash=False)
    """By an outside solver's name, the values of parameters that it declares."""

    def __post_init__(self) -> None:
        for part in fields(self):
            of_type(getattr(self, part.name), cast(type, part.default_factory), part.name)
