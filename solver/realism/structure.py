"""The structural features by which a forest tells generated instances from real ones."""

from collections.abc import Sequence
from itertools import combinations

import igraph
import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from scipy.stats import rankdata

from cbctt.solver.instance import Instance

_CURRICULA_AT_ONCE = 500


def measure_structure(instance: Instance) -> dict[str, float]:
    """Figures that depend on no name. One that has nothing to measure is 0."""
    return {
        **_sizes(instance),
        **_teachers(instance),
        **_curricula(instance),
        **_conflict_graph(instance),
        **_unavailability(instance),
        **_seats(instance),
    }


def _sizes(instance: Instance) -> dict[str, float]:
    lectures = _lectures(instance)
    min_days = np.array([course.min_days for course in instance.courses])
    return {
        "courses": len(instance.courses),
        "rooms": len(instance.rooms),
        "periods": instance.periods,
        "periods_per_day": instance.periods_per_day,
        "room_occupancy": _ratio(instance.lectures, len(instance.rooms) * instance.periods),
        "lectures_per_course": _mean(lectures),
        "lectures_spread": _spread(lectures),
        "min_days_per_lecture": _ratio(min_days.sum(), instance.lectures),
        "daily_course_share": _mean(min_days >= lectures),
    }


def _teachers(instance: Instance) -> dict[str, float]:
    lectures = _lectures(instance)
    loads = [lectures[list(own)].sum() / instance.periods for own in instance.teachers.values()]
    curricula = [set(own) for own in instance.curricula_of]
    return {
        "courses_per_teacher": _ratio(len(instance.courses), len(instance.teachers)),
        "teacher_load_spread": _spread(loads),
        "max_teacher_load": float(max(loads, default=0)),
        "teacher_curriculum_share": _mean(
            [not curricula[a].isdisjoint(curricula[b]) for a, b in _colleagues(instance)]
        ),
    }


def _curricula(instance: Instance) -> dict[str, float]:
    groups = [curriculum.courses for curriculum in instance.curricula]
    members = _incidence(groups, len(instance.courses))
    sizes, uses = members.sum(axis=1), members.sum(axis=0)
    loads = members @ _lectures(instance) / instance.periods
    return {
        "curricula_per_course": _ratio(len(groups), len(instance.courses)),
        "curriculum_size": _mean(sizes),
        "curriculum_size_spread": _spread(sizes),
        "curriculum_load": _mean(loads),
        "max_curriculum_load": float(loads.max(initial=0)),
        "membership_spread": _spread(uses),
        "loose_course_share": _mean(uses == 0),
        "curriculum_overlap": _mean(_nearest_overlaps(members)),
        "distinct_curriculum_share": _ratio(len(set(map(frozenset, groups))), len(groups)),
    }


def _nearest_overlaps(members: sparse.csr_array) -> NDArray[np.float64]:
    """Each curriculum's highest Jaccard index with another one."""
    sizes = members.sum(axis=1)
    nearest = np.zeros(len(sizes))
    for first in range(0, len(sizes), _CURRICULA_AT_ONCE):
        shared = (members[first : first + _CURRICULA_AT_ONCE] @ members.T).tocoo()
        own, other = shared.row + first, shared.col
        jaccard = shared.data / (sizes[own] + sizes[other] - shared.data)
        np.maximum.at(nearest, own, np.where(own == other, 0, jaccard))
    return nearest


def _conflict_graph(instance: Instance) -> dict[str, float]:
    courses = len(instance.courses)
    groups = [*instance.teachers.values(), *(each.courses for each in instance.curricula)]
    members = _incidence(groups, courses)
    pairs = sparse.triu(members.T @ members, k=1)
    graph = igraph.Graph(courses, np.column_stack([pairs.row, pairs.col]).tolist())
    components = graph.connected_components().sizes()
    modularity = graph.community_fastgreedy().as_clustering().modularity if pairs.nnz else 0
    return {
        "conflict_density": _ratio(2 * pairs.nnz, courses * (courses - 1)),
        "degree_spread": _spread(graph.degree()),
        "clustering": _mean(graph.transitivity_local_undirected(mode="zero")),
        "assortativity": float(np.nan_to_num(graph.assortativity_degree())),
        "modularity": float(modularity),
        "components_per_course": _ratio(len(components), courses),
        "largest_component_share": _ratio(max(components, default=0), courses),
    }


def _unavailability(instance: Instance) -> dict[str, float]:
    is_closed = ~instance.is_available
    by_day = is_closed.reshape(len(is_closed), instance.days, instance.periods_per_day)
    closed = is_closed.sum()
    blocks = (np.diff(by_day.astype(np.int8), axis=2, prepend=0) == 1).sum()
    weeks = instance.open_periods
    loads = _lectures(instance) / np.maximum(instance.is_available.sum(axis=1), 1)
    return {
        "unavailable_share": _mean(is_closed),
        "unavailability_spread_by_course": _spread(is_closed.sum(axis=1)),
        "unavailability_spread_by_period": _spread(is_closed.sum(axis=0)),
        "whole_day_share": _ratio(by_day.all(axis=2).sum() * instance.periods_per_day, closed),
        "block_length_share": _ratio(closed, blocks * instance.periods_per_day),
        "teacher_consistency": _mean([weeks[a] == weeks[b] for a, b in _colleagues(instance)]),
        "distinct_week_share": _ratio(len(set(weeks)), len(weeks)),
        "max_course_load": float(loads.max(initial=0)),
    }


def _seats(instance: Instance) -> dict[str, float]:
    students = np.array([course.students for course in instance.courses], np.int64)
    seats = np.sort([room.seats for room in instance.rooms])
    # With no other constraint, the largest classes would take the largest rooms all week.
    demand = np.sort(np.repeat(students, _lectures(instance)))[::-1]
    supply = np.repeat(seats[::-1], instance.periods)[: len(demand)]
    fitting = len(seats) - np.searchsorted(seats, students)
    return {
        "room_size_spread": _spread(seats),
        "class_size_spread": _spread(students),
        "students_per_seat": _ratio(_mean(students), _mean(seats)),
        "fitting_room_share": _ratio(_mean(fitting), len(seats)),
        "exact_fit_share": _mean(np.isin(students, seats)),
        "standing_share": _ratio(np.maximum(demand[: len(supply)] - supply, 0).sum(), demand.sum()),
        "distinct_class_size_share": _ratio(len(set(students.tolist())), len(students)),
        "class_size_by_curricula": _rank_correlation(students, [*map(len, instance.curricula_of)]),
    }


def _lectures(instance: Instance) -> NDArray[np.int64]:
    return np.array([course.lectures for course in instance.courses], np.int64)


def _colleagues(instance: Instance) -> list[tuple[int, int]]:
    """The pairs of courses that share a teacher."""
    return [pair for own in instance.teachers.values() for pair in combinations(own, 2)]


def _incidence(groups: Sequence[Sequence[int]], courses: int) -> sparse.csr_array:
    columns = np.array([course for group in groups for course in group], np.int64)
    starts = np.cumsum([0, *map(len, groups)])
    return sparse.csr_array((np.ones_like(columns), columns, starts), (len(groups), courses))


def _ratio(part: float, whole: float) -> float:
    return float(part / whole) if whole else 0.0


def _mean(values: ArrayLike) -> float:
    return float(np.mean(np.asarray(values, float))) if np.size(values) else 0.0


def _spread(values: ArrayLike) -> float:
    """The coefficient of variation."""
    mean = _mean(values)
    return float(np.std(np.asarray(values, float))) / mean if mean else 0.0


def _rank_correlation(first: ArrayLike, second: ArrayLike) -> float:
    if min(len(np.unique(first)), len(np.unique(second))) < 2:
        return 0.0
    return float(np.corrcoef(rankdata(first), rankdata(second))[0, 1])
