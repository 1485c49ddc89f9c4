"""The configurations of a solver among which a tuner chooses."""

from collections.abc import Mapping
from dataclasses import Field, fields, replace
from typing import Any, NamedTuple

from cbctt.solver.errors import InputError, suggest
from cbctt.solver.search.algorithms import find_algorithm
from cbctt.solver.search.parameters import Parameters, Phase
from cbctt.solver.span import Declared, Span, Value

MOVES = "moves"
"""In a space, this part stands for the moves' weights in all phases at once."""


class Dimension(NamedTuple):
    parts: tuple[str, ...]
    parameter: str
    span: Span
    kind: type
    """The type of its values."""


class Space(NamedTuple):
    dimensions: dict[str, Dimension]
    default: Parameters
    outside: str | None = None
    """The solver's name, if it is not ours."""

    def parameters(self, values: Mapping[str, Value]) -> Parameters:
        """The default, changed by these values. Raises InputError if they contradict each other."""
        if self.outside:
            own = self.default.outside.get(self.outside, {}) | dict(values)
            return replace(self.default, outside=self.default.outside | {self.outside: own})
        changes: dict[str, dict[str, Value]] = {}
        for name, value in values.items():
            for part in (dimension := self.dimensions[name]).parts:
                changes.setdefault(part, {})[dimension.parameter] = value
        parts = {part: replace(getattr(self.default, part), **its) for part, its in changes.items()}
        return replace(self.default, **parts)


def make_space(
    solver: str,
    declared: Mapping[str, Declared] | None,
    default: Parameters,
    spans: Mapping[str, Mapping[str, Span]],
) -> Space:
    """`declared` are an outside solver's parameters. `spans` replace or add to one of ours'."""
    if declared is None:
        return _our_space(solver, default, spans)
    if spans or not declared:
        raise InputError(
            f"declare what to tune under [solvers.{solver}.parameters], and only there"
        )
    dimensions = {
        name: Dimension((), name, each, int if each.is_whole else float)
        for name, each in declared.items()
    }
    return Space(dimensions, default, solver)


def _our_space(solver: str, default: Parameters, spans: Mapping[str, Mapping[str, Span]]) -> Space:
    parts = find_algorithm(solver, "solver").parts
    phases = tuple(part for part in parts if isinstance(getattr(default, part), Phase))
    weights = {move.name for move in fields(Phase)}
    settable: dict[str, tuple[tuple[str, ...], Field[Any]]] = {
        f"{MOVES}.{move.name}": (phases, move) for move in fields(Phase) if phases
    }
    usual = {name: span for name, (_, move) in settable.items() if (span := move.metadata["span"])}
    for part in parts:
        for setting in fields(getattr(default, part)):
            settable[name := f"{part}.{setting.name}"] = (part,), setting
            if setting.name not in weights and setting.metadata["span"]:
                usual[name] = setting.metadata["span"]
    given = {f"{part}.{name}": span for part, its in spans.items() for name, span in its.items()}
    dimensions = {}
    for name, span in (usual | given).items():
        if name not in settable:
            raise InputError(f'{solver} has no parameter "{name}"{suggest(name, settable)}')
        owners, setting = settable[name]
        _check(name, span, setting)
        assert isinstance(setting.type, type)
        dimensions[name] = Dimension(owners, setting.name, span, setting.type)
    return Space(dimensions, default)


def _check(name: str, span: Span, setting: Field[Any]) -> None:
    least, most = setting.metadata["range"]
    if setting.type is bool:
        if not span.choices or not all(isinstance(each, bool) for each in span.choices):
            raise InputError(f"{name} takes choices of true and false")
        return
    for end in span.ends:
        if isinstance(end, str | bool) or not least <= end <= most:
            raise InputError(f"{name} must be a number from {least:g} to {most:g}, not {end}")
        if setting.type is int and end % 1:
            raise InputError(f"{name} must be a whole number, not {end}")
