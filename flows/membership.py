"""What belongs to a study: what its file asks for, and what has been imported into it."""

import json
from collections.abc import Sequence

from cbctt import __version__
from cbctt.flows.study import Study
from cbctt.solver.errors import InputError
from cbctt.warehouse.landing import StudyBudget, StudyCheck, StudyInstance, StudyRecord, StudyRun


def study_record(
    study: Study,
    instances: Sequence[StudyInstance],
    runs: Sequence[StudyRun],
    checks: Sequence[StudyCheck],
    earlier: StudyRecord | None,
) -> StudyRecord:
    """The membership that replaces the `earlier` one, whose imports stay."""
    imports = [run for run in earlier.runs if run.imported_as] if earlier else []
    imported = {run.imported_as for run in imports}
    for name in imported.intersection(study.solvers):
        raise InputError(
            f'{study.name} has imported runs of "{name}", which would be pooled with those of its '
            f"solver of that name; rename the solver"
        )
    sampling = study.sampling
    budgets = [
        StudyBudget(sampler, budget.amount, budget.unit)
        for sampler in (sampling.samplers if sampling else [])
        for budget in (sampling.budgets if sampling else [])
    ]
    budgets += [each for each in earlier.budgets if each.sampler in imported] if earlier else []
    # With the version in it, an upgrade counts as a change, and the models are fitted again.
    definition = json.dumps(study.model_dump(mode="json") | {"product_version": __version__})
    return StudyRecord(
        study.name, definition, study.seed, [*instances], [*runs, *imports], budgets, [*checks]
    )
