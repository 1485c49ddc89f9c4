"""Which instances have a timetable, and why the others have none."""

from collections import Counter
from collections.abc import Iterator

import pandas as pd

from cbctt.report import drawing, published
from cbctt.report.blocks import Figure, Section, Table, View
from cbctt.report.drawing import axis, named_axis, plot
from cbctt.report.rows import groups, records, where
from cbctt.report.study_data import StudyData
from cbctt.report.wording import amount, listing, number, percent

_ORIGINS = {"real": drawing.VERMILION, "artificial": drawing.SKY}
_OVERLOADS = {
    "max_course_load": "a course with too many lectures",
    "max_teacher_load": "a teacher with too many lectures",
    "max_curriculum_load": "a curriculum with too many lectures",
    "room_occupancy": "too few rooms for the lectures",
}
_PROOFS = {
    "matching": "courses that share too few periods or rooms",
    "clique": "too many lectures that all conflict",
    "fractional colouring": "conflicts too dense, by fractional colouring",
    "cp-sat": "an impossible set of courses, by CP-SAT",
}


def section(study: StudyData) -> Section:
    by_origin = {origin: where(study.feasibility, origin=origin) for origin in _ORIGINS}
    by_origin = {origin: rows for origin, rows in by_origin.items() if not rows.empty}
    blocks = _methods(by_origin), _obstacle_figure(by_origin), _reasons(study)
    return Section("Feasibility", _findings(study, by_origin), blocks)


def _obstacles(verdicts: pd.DataFrame) -> Counter[str]:
    """An instance counts under its first overload, or else under the method of its proof."""
    counts: Counter[str] = Counter()
    for row in records(where(verdicts, verdict="infeasible")):
        overloads = (name for load, name in _OVERLOADS.items() if getattr(row, load) > 1)
        counts[next(overloads, _PROOFS.get(row.method, f"a proof by {row.method}"))] += 1
    return counts


def _findings(study: StudyData, by_origin: dict[str, pd.DataFrame]) -> Iterator[str]:
    for origin, verdicts in by_origin.items():
        counts = Counter(verdicts["verdict"])
        # A study without the feasibility part checks only what it could not search.
        is_partial = origin == "real" and len(verdicts) < len(study.instances)
        shares = listing(
            f"{counts[verdict]:,} {verdict}"
            + f" ({percent(counts[verdict] / len(verdicts))})" * (not is_partial)
            for verdict in ("feasible", "infeasible", "unknown")
            if counts[verdict]
        )
        sentence = f"Verdicts on {amount(len(verdicts), f'{origin} instance')}: {shares}."
        if is_partial:
            sentence += " The study has no verdict on the others."
        if origin == "artificial" and counts["infeasible"]:
            [(obstacle, count)] = _obstacles(verdicts).most_common(1)
            sentence += f" The commonest obstacle, in {count:,}, is {obstacle}."
        if "artificial" in by_origin and published.matches_feasibility_paper(study):
            sentence += (
                f" {published.FEASIBILITY_PAPER} call {percent(published.INFEASIBLE_SHARE[origin])}"
                " of theirs infeasible, by the failure of a constructor."
            )
        yield sentence


def _methods(by_origin: dict[str, pd.DataFrame]) -> Table:
    return Table(
        "Verdicts, and what settled them",
        "Feasible means a validated timetable, and infeasible a proof. Real instances are those "
        "read from files; the study generated the artificial ones.",
        ["Origin", "Verdict", "Method", "Instances", "Share of origin", "Median CPU seconds"],
        [
            [
                origin,
                verdict,
                method,
                f"{len(rows):,}",
                percent(len(rows) / len(verdicts)),
                number(rows["cpu_seconds"].median(), 3),
            ]
            for origin, verdicts in by_origin.items()
            for (verdict, method), rows in groups(verdicts, "verdict", "method")
        ],
        text_columns=3,
    )


def _obstacle_figure(by_origin: dict[str, pd.DataFrame]) -> Figure:
    counts = {origin: found for origin, rows in by_origin.items() if (found := _obstacles(rows))}
    names = [name for name, _ in sum(counts.values(), Counter()).most_common()]
    traces = []
    for origin, found in counts.items():
        total = len(where(by_origin[origin], verdict="infeasible"))
        traces.append(
            {
                "type": "bar",
                "orientation": "h",
                "x": [100 * found[name] / total for name in names],
                "text": [f"{found[name]:,}" if found[name] else "" for name in names],
                "textposition": "outside",
                "cliponaxis": False,
                "marker": {"color": _ORIGINS[origin]},
                "name": f"{origin} ({total:,})",
                "hovertemplate": "%{x:.1f}%",
            }
        )
    x = axis("Share of the infeasible instances (%)", range=[0, 108])
    y = named_axis("Obstacle", names, downwards=True, showgrid=False)
    return Figure(
        "Why instances are infeasible",
        "Too many means more lectures than periods open to them. An instance counts once: under "
        "an overloaded course, teacher, curriculum or set of rooms, in that order, or else under "
        "the proof that was found.",
        (),
        {(): View(plot(traces, x, y, 130 + 44 * len(names)))} if traces else {},
    )


def _reasons(study: StudyData) -> Table:
    real = records(where(study.feasibility, origin="real"))
    return Table(
        "Real instances without a known timetable",
        "A reason names one obstacle; there may be others.",
        ["Instance", "Verdict", "Reason"],
        [[row.instance, row.verdict, row.reason] for row in real if row.verdict != "feasible"],
        text_columns=3,
    )
