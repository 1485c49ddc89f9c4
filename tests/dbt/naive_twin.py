"""Networks and features in the plainest Python, to check the SQL against."""

from collections import Counter
from fractions import Fraction
from itertools import combinations, pairwise, product
from statistics import correlation, fmean

import numpy as np


def cut(run, budget):
    clock = "cpu_seconds" if budget.budget_unit == "seconds" else "iterations"
    plateaus = [] if run.plateaus is None else run.plateaus
    return [(int(p["cost"]), int(p["size"])) for p in plateaus if p[clock] <= budget.budget]


def groups(counts):
    """The letter of each node, given its plateaus in order of cost; and the fallback's flag."""
    shares = [Fraction(count, sum(counts)) for count in counts]
    common = [share >= Fraction(1, 100) for share in shares]
    a = min(len(counts), max(10, common.index(True) if any(common) else 0))
    b = a
    while b < len(counts) and common[b]:
        b += 1
    is_fallback = b == a < len(counts)
    if is_fallback:
        b += 1
        while sum(shares[:b]) < Fraction(9, 10):
            b += 1
    return "A" * a + "B" * (b - a) + "C" * (len(counts) - b), is_fallback


def pearson(pairs):
    columns = list(zip(*pairs, strict=True))
    if not pairs or any(len(set(column)) == 1 for column in columns):
        return None
    return correlation(*columns)


class Network:
    def __init__(self, traces):
        self.plateaus = [plateau for trace in traces for plateau in trace]
        self.steps = Counter((a, b) for trace in traces for (a, _), (b, _) in pairwise(trace))
        self.edges = {(a, b): weight for (a, b), weight in self.steps.items() if a != b}
        self.costs = sorted({cost for cost, _ in self.plateaus})
        self.metrics = {cost: self.node_metrics(cost) for cost in self.costs}
        letters, self.is_fallback = groups([node["plateaus"] for node in self.metrics.values()])
        self.group = dict(zip(self.costs, letters, strict=True))
        self.sinks = {c for c in self.costs if not any(a == c and b < c for a, b in self.edges)}
        self.neighbours = {
            cost: {end for edge in self.edges if cost in edge for end in edge} - {cost}
            for cost in self.costs
        }

    def node_metrics(self, cost):
        sizes = [size for other, size in self.plateaus if other == cost]
        metrics = {
            "plateaus": len(sizes),
            "size": sum(sizes),
            "cost": cost,
            "loops": self.steps[cost, cost],
        }
        into = [(a, weight) for (a, b), weight in self.edges.items() if b == cost]
        out = [(b, weight) for (a, b), weight in self.edges.items() if a == cost]
        for direction, ends in {"all": into + out, "in": into, "out": out}.items():
            for name, weights in {
                "any": [weight for _, weight in ends],
                "better": [weight for other, weight in ends if other < cost],
                "worse": [weight for other, weight in ends if other > cost],
            }.items():
                metrics[f"degree_{direction}_{name}"] = len(weights)
                metrics[f"weight_{direction}_{name}"] = sum(weights)
        return metrics

    def components(self):
        parts = [{cost} for cost in self.costs]
        for a, b in self.edges:
            joined = set().union(*(part for part in parts if a in part or b in part))
            parts = [part for part in parts if not part & joined] + [joined]
        return len(parts)

    def features(self):
        found = {}
        for name, percentile in product(self.node_metrics(0), (10, 25, 50, 75, 90)):
            values = [node[name] for node in self.metrics.values()]
            found[f"{name}_p{percentile}"] = np.percentile(values, percentile) if values else None
        for prefix, letters in {"": "ABC", "group_a_": "A", "group_b_": "B"}.items():
            costs = [cost for cost, _ in self.plateaus if self.group[cost] in letters]
            found[f"{prefix}mean_cost"] = fmean(costs) if costs else None
            found[f"{prefix}plateaus"] = len(costs)
            found[f"{prefix}nodes"] = len(set(costs))
            found[f"{prefix}sinks"] = len(set(costs) & self.sinks)
        closed = [
            b in self.neighbours[a]
            for around in self.neighbours.values()
            for a, b in combinations(around, 2)
        ]
        degrees = [
            (self.metrics[a]["degree_out_any"], self.metrics[b]["degree_in_any"])
            for a, b in self.edges
        ]
        return found | {
            "edges": len(self.edges),
            "components": self.components(),
            "transitivity": fmean(closed) if closed else None,
            "degree_assortativity": pearson(degrees),
            "cost_assortativity": pearson(list(self.edges)),
        }


def instance_features(row):
    def ratio(a, b):
        return a / b if b else None

    lectures, courses = row["lectures"], row["courses"]
    timeslots = row["days"] * row["periods_per_day"]
    pairs = len(list(combinations(range(courses), 2)))
    density = ratio(row["conflicting_pairs"], pairs) or 0
    neighbours = density * (courses - row["unavailabilities"] / timeslots)
    loads = [row[f"max_{group}_load"] for group in ("course", "teacher", "curriculum")]
    return {k: v for k, v in row.items() if k not in ("instance_id", "conflicting_pairs")} | {
        "max_load": max(*loads, ratio(lectures, row["rooms"] * timeslots) or 0),
        "colouring_load": lectures
        / timeslots
        * -np.log(1 - density)
        / np.log(max(2, neighbours + 1)),
        "timeslots": timeslots,
        "space": row["rooms"] * timeslots,
        "mean_lectures_per_course": ratio(lectures, courses),
        "teachers_needed": ratio(lectures, timeslots),
        "courses_per_curriculum": ratio(courses, row["curricula"]),
        "room_occupancy": ratio(lectures, row["rooms"] * timeslots),
        "conflict_density": ratio(row["conflicting_pairs"], pairs),
        "available_share": ratio(
            courses * timeslots - row["unavailabilities"], courses * timeslots
        ),
    }
