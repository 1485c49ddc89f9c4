import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

from cbctt.flows.fitting import fit_models
from cbctt.flows.report_data import read_studies
from cbctt.flows.reporting import write_report
from cbctt.flows.study import Feasibility, Sampling, Solving, Study
from cbctt.warehouse.landing import land_instances, land_runs, land_study, land_verdicts
from cbctt.warehouse.refresh import refresh
from cbctt.warehouse.workspace import Workspace
from tests.report import studies


@pytest.fixture(scope="session")
def reported(tmp_path_factory):
    """A workspace with the sample studies and their report. Tests only read it."""
    workspace = Workspace(tmp_path_factory.mktemp("reported"))
    for study in studies.STUDIES:
        land_study(workspace, study)
    land_instances(workspace, studies.INSTANCES)
    land_runs(workspace, studies.RUNS)
    land_verdicts(workspace, studies.VERDICTS)
    full = Study(
        name=studies.FULL,
        instances=["."],
        sampling=Sampling(),
        solving=Solving(),
        feasibility=Feasibility(repeats=1),
    )
    refresh(workspace, lambda connection: fit_models(connection, full, 1))
    write_report(workspace)
    return workspace


@pytest.fixture(scope="session")
def study_data(reported):
    return {study.study: study for study in read_studies(reported)}


@pytest.fixture(scope="module")
def browser():
    if not (path := shutil.which("chromium")):
        if os.environ.get("CI"):
            pytest.fail("chromium is not on PATH, and tests may not skip in CI")
        pytest.skip("needs chromium on PATH")
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(
            executable_path=path, args=["--disable-gpu", "--disable-quic"]
        )
        yield launched
        launched.close()
