"""Settles a problem exactly with CP-SAT. Importing this module loads OR-Tools."""

import time
from concurrent.futures import ThreadPoolExecutor, wait

import numpy as np
from ortools.sat.python import cp_model

from cbctt.solver.feasibility.counting import groups
from cbctt.solver.feasibility.effort import Effort
from cbctt.solver.feasibility.problem import Answer, Problem
from cbctt.solver.instance import Instance

_POLL_SECONDS = 0.02
_SETUP_SECONDS = 2e-3
_LITERAL_SECONDS = 3e-6
"""Building and presolving, which CP-SAT's deterministic time mostly leaves out."""


def solve_exactly(instance: Instance, problem: Problem, seed: int, effort: Effort) -> Answer:
    cliques = _cliques(instance, problem)
    literals = instance.periods * (5 * len(problem.courses) + sum(map(len, cliques)))
    setup = _SETUP_SECONDS + literals * _LITERAL_SECONDS
    if effort.is_spent or setup >= effort.left:
        return Answer()
    effort.spend(setup)

    model = cp_model.CpModel()
    taught = [
        {period: model.new_bool_var("") for period in np.flatnonzero(row).tolist()}
        for row in problem.is_available
    ]
    for choices, lectures in zip(taught, problem.lectures.tolist(), strict=True):
        model.add(cp_model.LinearExpr.sum(list(choices.values())) == lectures)
    for period in range(instance.periods):
        if effort.clock.is_up:
            return Answer()
        here = {course: each[period] for course, each in enumerate(taught) if period in each}
        if len(here) > problem.rooms:
            model.add(cp_model.LinearExpr.sum(list(here.values())) <= problem.rooms)
        for clique in cliques:
            model.add_at_most_one([here[course] for course in clique if course in here])

    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    solver.parameters.random_seed = seed % 2**31
    solver.parameters.max_deterministic_time = effort.left
    # This limit is in wall time, so it leaves room for a busy machine.
    solver.parameters.max_time_in_seconds = 2 * max(0, effort.clock.limit - effort.clock.seconds)
    solver.parameters.catch_sigint_signal = False
    status = _run(solver, model, effort)
    effort.spend(solver.deterministic_time)
    if status not in (cp_model.OPTIMAL, cp_model.FEASIBLE):
        return Answer(is_impossible=status == cp_model.INFEASIBLE)
    is_taught = np.zeros_like(problem.is_available)
    for course, choices in enumerate(taught):
        for period, choice in choices.items():
            is_taught[course, period] = solver.boolean_value(choice)
    return Answer(is_taught)


def _cliques(instance: Instance, problem: Problem) -> list[tuple[int, ...]]:
    position = {course: index for index, course in enumerate(problem.courses.tolist())}
    cliques = {
        tuple(position[course] for course in courses if course in position)
        for _, _, courses in groups(instance)
    }
    return sorted(clique for clique in cliques if len(clique) > 1)


def _run(
    solver: cp_model.CpSolver, model: cp_model.CpModel, effort: Effort
) -> cp_model.CpSolverStatus:
    """Solve on another thread, so that this one can answer Ctrl-C and the stop event."""

    def solve() -> tuple[cp_model.CpSolverStatus, float]:
        before = time.thread_time()
        return solver.solve(model), time.thread_time() - before

    with ThreadPoolExecutor(1) as pool:
        future = pool.submit(solve)
        try:
            while not future.done() and not effort.clock.is_up:
                wait([future], _POLL_SECONDS)
        finally:
            # A request to stop is lost if it comes before the search has begun.
            while not future.done():
                solver.stop_search()
                wait([future], _POLL_SECONDS)
    status, cpu_seconds = future.result()
    effort.clock.add(cpu_seconds)
    return status
