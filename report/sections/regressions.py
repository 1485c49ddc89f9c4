"""How well the landscapes predict a solver's cost."""

from collections.abc import Iterator

from cbctt.report import published
from cbctt.report.blocks import Section, Table
from cbctt.report.rows import groups, where
from cbctt.report.sections import regression_figures
from cbctt.report.sections.notes import notes_table
from cbctt.report.sections.regression_scores import describe, feature_sets, medians
from cbctt.report.study_data import StudyData
from cbctt.report.wording import amount, listing, number


def section(study: StudyData) -> Section:
    notes = notes_table(study.regression_notes)
    title = "Predicting cost"
    if study.regression_scores.empty:
        reason = "No model of a solver's cost could be fitted; the notes say why."
        return Section(title, [reason] if notes else [], [notes])
    blocks = (
        regression_figures.by_budget(study),
        _score_table(study),
        regression_figures.selection(study),
        regression_figures.predictions(study),
    )
    return Section(title, _findings(study), [*blocks, notes])


def _findings(study: StudyData) -> Iterator[str]:
    scores = study.regression_scores
    protocol = "nested" if (scores["protocol"] == "nested").any() else "paper"
    landscape = medians(where(scores, protocol=protocol, is_baseline=False))
    baselines = medians(where(scores, protocol=protocol, is_baseline=True))
    if not landscape:
        return
    best, *others = landscape
    rest = listing(f"{number(row.r2)} from {describe(row.feature_set)}" for row in others)
    yield (
        f"On held-out instances ({protocol} protocol), the best landscape models predict a "
        f"solver's mean cost from {describe(best.feature_set)}, "
        f"with a median R² of {number(best.r2)}"
        + (", which is no better than guessing the mean." if best.r2 <= 0 else ".")
        + (f" It is {rest}." if rest else "")
    )
    if baselines:
        rival = baselines[0]
        lead = round(best.r2, 2) - round(rival.r2, 2)
        outcome = "does worse" if lead > 0 else "does better" if lead < 0 else "does as well"
        yield (
            f"The best baseline without a landscape, {describe(rival.feature_set)}, {outcome} by "
            f"median R²: {number(rival.r2)}. Its median log error is "
            f"{number(rival.mean_absolute_log_error)}, against "
            f"{number(best.mean_absolute_log_error)}."
        )
    yield _selection_finding(study)
    r2 = where(scores, protocol="paper", is_baseline=False)["r2"]
    if published.matches_landscape_paper(study) and not r2.empty:
        low, high = published.R2_RANGE
        yield (
            f"{published.LANDSCAPE_PAPER} report R² from {low} to {high} on these instances, "
            f"from {published.LANDSCAPE_DESIGN}. Under their protocol, the "
            f"{amount(len(r2), 'model')} here range from {number(r2.min())} to "
            f"{number(r2.max())}, and {(r2 >= low).sum()} reach {low}."
        )


def _selection_finding(study: StudyData) -> str:
    models = len(where(study.regression_scores, protocol="paper", feature_set="selected"))
    chosen = where(
        study.regression_features, protocol="paper", feature_set="selected", is_selected=True
    )
    if chosen.empty:
        return ""
    counts = chosen["feature"].value_counts()
    always = sorted(counts.index[counts == models])
    sentence = (
        f"Selection on all instances picks {listing(always, 10) or 'no feature'} in every one "
        f"of {amount(models, 'case')}."
    )
    if published.matches_landscape_paper(study):
        theirs = [name for name, when in published.SELECTED_FEATURES.items() if when == "always"]
        sentence += f" The paper always picks {listing(theirs)}."
    return sentence


def _score_table(study: StudyData) -> Table:
    order = feature_sets(study.regression_scores)
    models = groups(study.regression_scores, "protocol", "feature_set")
    rows = [
        [
            describe(feature_set) + " (baseline)" * bool(scores["is_baseline"].any()),
            protocol,
            *(number(value) for value in scores["r2"].agg(["min", "median", "max"])),
            number(scores["mean_absolute_log_error"].median()),
            number(scores["spearman"].median()),
            number(scores["prediction_cpu_seconds"].median()),
        ]
        for (protocol, feature_set), scores in sorted(
            models, key=lambda model: (model[0][0], order.index(model[0][1]))
        )
    ]
    if published.matches_landscape_paper(study):
        low, high = published.R2_RANGE
        values = (low, None, high, None, None, None)
        rows.append(["published, all three sets", "paper", *map(number, values)])
    return Table(
        "Scores of the regressions",
        "Over all samplers, budgets and solvers; the last three columns are medians. A few costly "
        "instances can give any model a high R², so read it beside the log error. The predicted "
        f"runs take a median of {number(study.regression_scores['solver_cpu_seconds'].median())} "
        "CPU seconds.",
        [
            "Features",
            "Protocol",
            "Lowest R²",
            "Median R²",
            "Highest R²",
            "Log error",
            "Rank correlation",
            "CPU seconds a prediction",
        ],
        rows,
        text_columns=2,
    )
