"""Builds a first feasible timetable, with no regard to its cost."""

from collections.abc import Callable, Iterator

from cbctt.solver.instance import Instance
from cbctt.solver.kernels.forward_search import make_agenda, search_forward
from cbctt.solver.kernels.rng import Rng, make_rng
from cbctt.solver.kernels.state import State, make_state, to_timetable
from cbctt.solver.timetable import Timetable

STEPS_PER_ROUND = 100


def construct(
    instance: Instance, seed: int, max_steps: int, is_over: Callable[[], bool] = lambda: False
) -> Timetable | None:
    """A feasible timetable, unless `max_steps` placements or `is_over` come first."""
    instance = instance.canonical
    state = make_state(instance)
    for steps, unplaced in place_lectures(instance, state, make_rng(seed)):
        if unplaced == 0:
            return to_timetable(instance, state, state.placements)
        if steps >= max_steps or is_over():
            break
    return None


def place_lectures(instance: Instance, state: State, rng: Rng) -> Iterator[tuple[int, int]]:
    """Fill an empty state, yielding the steps made and the lectures unplaced after each round.

    It ends only if some lecture has nowhere to go, so the caller decides when to stop.
    """
    agenda = make_agenda(instance, state)
    steps = 0
    while (unplaced := search_forward(state, agenda, rng, STEPS_PER_ROUND)) >= 0:
        steps += STEPS_PER_ROUND
        yield steps, unplaced
