"""The first stage: anneal the periods, as if rooms could always be matched by size."""

from cbctt.solver.anneal.chains import Chains, chains_change, draw_chains, make_chains_move
from cbctt.solver.anneal.seating import Seating, count_seating, most_relief, seating_change
from cbctt.solver.kernels.jit import kernel
from cbctt.solver.kernels.rng import exponential
from cbctt.solver.kernels.state import State
from cbctt.solver.kernels.trail import COST, Trail, note_move


@kernel
def anneal_periods(
    state: State, chains: Chains, seating: Seating, trail: Trail, temperature: float, tries: int
) -> int:
    """Try some moves, or fewer if the cost reaches 0, and return how many."""
    for tried in range(tries):
        if trail.tally[COST] == 0:
            return tried
        drawn = draw_chains(state, chains, trail.rng)
        if drawn.end == 0:
            continue
        most = temperature * exponential(trail.rng)
        change = chains_change(state, chains, drawn)
        if change - most_relief(seating, chains, drawn) > most:
            continue
        is_pair = drawn.end > drawn.middle
        change += seating_change(seating, chains, 0, 0, drawn.middle)
        if is_pair:
            change += seating_change(seating, chains, 1, drawn.middle, drawn.end)
        if change <= most:
            note_move(state, trail, change, 0)
            make_chains_move(state, chains, drawn)
            count_seating(seating, chains, 0, 0)
            if is_pair:
                count_seating(seating, chains, 1, drawn.middle)
    return tries
