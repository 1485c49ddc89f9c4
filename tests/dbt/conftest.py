import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from cbctt.warehouse.landing import land_instances, land_runs, land_study, land_verdicts
from cbctt.warehouse.query import query
from cbctt.warehouse.refresh import refresh
from cbctt.warehouse.workspace import Workspace
from tests.dbt import sample


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    """The sample, refreshed off the main thread and in an awkward folder. Tests only read it."""
    workspace = Workspace(tmp_path_factory.mktemp("built") / 'l\'été "[1]" *#%20')
    for study in sample.STUDIES:
        land_study(workspace, study)
    land_instances(workspace, sample.INSTANCES)
    land_runs(workspace, sample.RUNS)
    land_verdicts(workspace, sample.VERDICTS)
    with ThreadPoolExecutor(1) as pool:
        pool.submit(refresh, workspace).result()
    return workspace


@pytest.fixture
def copy(built, tmp_path):
    """A workspace like `built`, to change."""
    return Workspace(shutil.copytree(built.root, tmp_path / "copy"))


@pytest.fixture
def rows(built):
    return lambda sql, *parameters: query(built, sql, parameters)[1]
