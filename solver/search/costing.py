"""The cost of a state that holds a feasible timetable, read from its tables.

The validator describes every violation, which on a large instance takes seconds of a budget.
"""

import numpy as np

from cbctt.solver.kernels.state import ROOM, State
from cbctt.solver.validator import COMPACTNESS_WEIGHT, MIN_WORKING_DAYS_WEIGHT


def cost_of(state: State) -> int:
    rooms_used = np.count_nonzero(state.rooms.load[:-1])
    taught_courses = np.count_nonzero(np.diff(state.first_lecture))
    return cost_without_stability(state) + int(rooms_used - taught_courses)


def cost_without_stability(state: State) -> int:
    rooms, taught = state.rooms, state.compactness.taught
    standing = rooms.students[state.course_of[:-1]] - rooms.seats[state.placements[:, ROOM]]
    # Empty periods separate the days and pad the week.
    isolated = taught[1:-1] & ~taught[:-2] & ~taught[2:]
    return int(
        standing.clip(0).sum()
        + MIN_WORKING_DAYS_WEIGHT * state.days.missing.clip(0).sum()
        + COMPACTNESS_WEIGHT * np.bitwise_count(isolated.view(np.uint64)).sum(dtype=np.int64)
    )
