"""Small runs, instances and studies to land."""

from datetime import UTC, datetime

import numpy as np

from cbctt.warehouse.landing import RunRecord, StudyInstance, StudyRecord, StudyRun, VerdictRecord

PLATEAU = np.dtype(
    [
        ("position", "i4"),
        ("cost", "i8"),
        ("size", "i8"),
        ("iterations", "i8"),
        ("cpu_seconds", "f8"),
        ("timetable_hash", "u8"),
    ]
)


def instance_row(instance_id, **changes):
    return {
        "instance_id": instance_id,
        "lectures": 30,
        "courses": 8,
        "teachers": 6,
        "curricula": 3,
        "rooms": 4,
        "days": 5,
        "periods_per_day": 7,
        "unavailabilities": 14,
        "min_lectures_per_course": 2,
        "max_lectures_per_course": 9,
        "min_courses_per_teacher": 1,
        "max_courses_per_teacher": 3,
        "min_courses_per_curriculum": 2,
        "max_courses_per_curriculum": 5,
        "min_room_size": 20,
        "max_room_size": 150,
        "conflicting_pairs": 11,
        "max_course_load": 0.25,
        "max_teacher_load": 0.5,
        "max_curriculum_load": 0.75,
    } | changes


def run(run_id, **changes):
    """A run whose constructor found nothing."""
    fields = {
        "run_id": run_id,
        "series_id": f"series of {run_id}",
        "instance_id": "id",
        "kind": "solver",
        "algorithm": "hls",
        "algorithm_version": "1",
        "parameters": "{}",
        "seed": 2**62,
        "budget": 1000,
        "budget_unit": "iterations",
        "cpu_model": "abacus",
        "product_version": "0",
        "finished_at": datetime(2024, 5, 6, 7, 8, tzinfo=UTC),
        "is_feasible": False,
        "iterations": 0,
        "cpu_seconds": 0.5,
    }
    fields |= changes
    outcome = "feasible" if fields["is_feasible"] else "no_timetable"
    return RunRecord(**{"outcome": outcome} | fields)


def solver_run(run_id, cost=20, **changes):
    fields = {
        "is_feasible": True,
        "first_cost": cost + 50,
        "cost": cost,
        "room_capacity_cost": cost - 8,
        "min_working_days_cost": 5,
        "compactness_cost": 2,
        "room_stability_cost": 1,
        "iterations": 1000,
        "timetable": [("Algèbre", "B'12", 0, 1), ("Logic", "A", 4, 6)],
        "progress": [(0, 0.0, cost + 50), (400, 0.25, cost)],
    }
    return run(run_id, **fields | changes)


def sampler_run(run_id, costs=(9, 7, 8), **changes):
    """A plateau every 10 iterations and every eighth of a second."""
    plateaus = [
        (at, cost, 1 + at * cost % 7, 10 * at, at / 8, 2**63 + at)
        for at, cost in enumerate(costs, 1)
    ]
    fields = {
        "kind": "sampler",
        "algorithm": "ils_neutral",
        "is_feasible": True,
        "first_cost": 1000,
        "cost": min(costs, default=1000),
        "iterations": 1000,
        "cpu_seconds": 12.5,
        "plateaus": np.array(plateaus, PLATEAU),
    }
    return run(run_id, **fields | changes)


def verdict(instance_id, outcome, witness=None):
    return VerdictRecord(
        check_id=f"check of {instance_id}",
        instance_id=instance_id,
        check_version="1",
        seconds=1,
        seed=0,
        product_version="0",
        finished_at=datetime(2024, 5, 6, 7, 8, tzinfo=UTC),
        verdict=outcome,
        method="counting" if outcome == "infeasible" else "constructor",
        reason="it is so",
        is_settled_by_counting=outcome == "infeasible",
        is_constructed=outcome == "feasible",
        cpu_seconds=0.5,
        witness=witness,
    )


def study(name, instances, runs=(), budgets=(), baselines=(), checks=()):
    """`instances` maps names to ids."""
    roles = [(run, run.kind) for run in runs] + [(run, "baseline") for run in baselines]
    return StudyRecord(
        name,
        "{}",
        1,
        [StudyInstance(name, id_, f"{name}.ectt") for name, id_ in instances.items()],
        [
            StudyRun(run.instance_id, run.run_id, role, index, run.budget, run.budget_unit)
            for index, (run, role) in enumerate(roles)
        ],
        budgets,
        checks,
    )
