"""What the two papers report, and which studies can be set beside them."""

from cbctt.report.study_data import StudyData

LANDSCAPE_PAPER = "Feutrier, Kessaci and Veerapen (PPSN 2022)"
LANDSCAPE_DESIGN = "100 sampler runs of 5 to 30 s and 100 solver runs of 300 s"
R2_RANGE = (0.62, 0.97)
SELECTED_FEATURES = {
    "curricula": "always",
    "mean_cost": "always",
    "group_a_mean_cost": "always",
    "group_b_mean_cost": "always",
    "group_b_sinks": "sometimes",
    "components": "sometimes",
}

FEASIBILITY_PAPER = "Feutrier, Veerapen and Kessaci (GECCO 2023)"
REAL_INSTANCES = 82
INFEASIBLE_SHARE = {"real": 0.06, "artificial": 0.38}
MODEL_SCORES = {
    "FP^R": (0.78, 0.67, 0.90),
    "FP^R leave-one-out": (1.0, 1.0, 1.0),
    "FP^A": (0.36, 0.33, 0.60),
    "FP^AC": (0.77, 0.76, 0.93),
    "Selector": (0.82, 0.73, 0.86),
    "FP^AS": (0.74, 0.74, 0.80),
}
"""Accuracy, sensitivity and specificity."""

# comp15 has the content of comp03, and so goes by that public name.
_LANDSCAPE_INSTANCES = {f"comp{n:02}" for n in range(2, 22) if n not in (11, 15)}
# A few of the paper's real instances are not public.
_LEAST_PUBLIC_SHARE = 0.9


def matches_landscape_paper(study: StudyData) -> bool:
    """Whether it runs some of the paper's samplers and solvers, on exactly its instances."""
    return (
        set(study.public_names) == _LANDSCAPE_INSTANCES
        and len(study.public_names) == len(study.instances)
        and not {"ils_neutral", "ils_strict"}.isdisjoint(study.samplers)
        and not {"hls", "hls_strict", "sa"}.isdisjoint(study.solvers)
    )


def matches_feasibility_paper(study: StudyData) -> bool:
    """Whether its real instances are nearly those of the paper."""
    most = max(REAL_INSTANCES, len(study.instances))
    return len(study.public_names) >= _LEAST_PUBLIC_SHARE * most
