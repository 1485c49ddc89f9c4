"""The solvers and samplers by name. Each improves a constructed timetable until its budget ends."""

from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from typing import Any, Literal, NamedTuple, TypeAlias

from cbctt.solver.errors import InputError, suggest
from cbctt.solver.search.driver import Search
from cbctt.solver.search.parameters import Parameters
from cbctt.solver.search.phases import Annealer, Deluge, hill_climb, perturb
from cbctt.solver.search.two_stage import anneal

Kind: TypeAlias = Literal["solver", "sampler"]


class Algorithm(NamedTuple):
    name: str
    kind: Kind
    version: int
    """Part of a run's key. Raise it whenever a seed's trajectory changes."""
    parts: tuple[str, ...]
    """The fields of `Parameters` that it reads, beside `construction`."""
    improve: Callable[[Search, Parameters], None]

    def settings(self, parameters: Parameters) -> dict[str, Any]:
        """The parameters that bear on this algorithm."""
        return {part: asdict(getattr(parameters, part)) for part in ("construction", *self.parts)}


def hybrid_local_search(search: Search, parameters: Parameters, is_strict: bool) -> None:
    deluge = Deluge(search, parameters.great_deluge)
    annealer = Annealer(search, parameters.annealing)
    while True:
        if parameters.phases.hill_climbing:
            hill_climb(search, parameters.hill_climbing, is_strict, lambda: search.best_at)
        if parameters.phases.great_deluge:
            deluge.run_phase()
        if parameters.phases.annealing:
            annealer.run_phase()


def iterated_annealing(search: Search, parameters: Parameters) -> None:
    # Each phase starts afresh, since reheats would compound into a random walk.
    while True:
        Annealer(search, parameters.annealing).run_phase()


def iterated_local_search(search: Search, parameters: Parameters, is_strict: bool) -> None:
    first_cost = search.cost
    while True:
        search.start_plateau()
        hill_climb(search, parameters.hill_climbing, is_strict, lambda: search.improved_at)
        search.note_plateau()
        perturb(search, parameters.perturbation, first_cost)


_HYBRID = ("phases", "hill_climbing", "great_deluge", "annealing")
_ITERATED = ("hill_climbing", "perturbation")

ALGORITHMS = (
    Algorithm("anneal", "solver", 1, ("anneal",), anneal),
    Algorithm("hls", "solver", 1, _HYBRID, partial(hybrid_local_search, is_strict=False)),
    Algorithm("hls_strict", "solver", 1, _HYBRID, partial(hybrid_local_search, is_strict=True)),
    Algorithm("sa", "solver", 1, ("annealing",), iterated_annealing),
    Algorithm(
        "ils_neutral", "sampler", 1, _ITERATED, partial(iterated_local_search, is_strict=False)
    ),
    Algorithm(
        "ils_strict", "sampler", 1, _ITERATED, partial(iterated_local_search, is_strict=True)
    ),
)


def find_algorithm(name: str, kind: Kind | None = None) -> Algorithm:
    known = {each.name: each for each in ALGORITHMS if kind in (None, each.kind)}
    if name.lower() not in known:
        hint = suggest(name, known) or f"; choose from {', '.join(known)}"
        raise InputError(f'there is no {kind or "solver or sampler"} "{name}"{hint}')
    return known[name.lower()]
