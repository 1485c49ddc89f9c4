import os
import signal
from pathlib import Path

import pytest
from filelock import FileLock
from hypothesis import settings

from tests.command import Command

settings.register_profile("seeded", deadline=None, derandomize=True, database=None)
settings.load_profile("seeded")

# A test run that a script put in the background ignores Ctrl-C, as would its children.
signal.signal(signal.SIGINT, signal.default_int_handler)

SHARED = Path(__file__).resolve().parents[2] / "shared"

SMALL_DEMO = """
name = "demo"
instances = ["synthetic"]

[sampling]
runs = 3
iterations = [20_000, 40_000]

[solving]
runs = 2
iterations = 100_000

[feasibility]
generate = 90
seconds = 0.1
repeats = 1

[parameters.hill_climbing]
max_idle = 1_000
"""


# A worker takes a group at a time. These folders stay whole, so that one builds their fixtures.
WHOLE_FOLDERS = ("dbt", "docs", "report")
# The longest go first, so that the workers finish together. Of those, only docs needs the demo.
LONGEST = ("test_disturbed_studies", "docs", "dbt", "test_run", "test_solve", "test_schedule")
LONGEST += ("test_outside_runs_in_a_study", "report")


def group_of(item):
    folder = item.path.parent.name
    return folder if folder in WHOLE_FOLDERS else item.path.stem


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    ranks = {group: rank for rank, group in enumerate(LONGEST)}
    items.sort(key=lambda item: ranks.get(group_of(item), len(ranks)))
    for item in items:
        item.add_marker(pytest.mark.xdist_group(group_of(item)))


@pytest.fixture(scope="session")
def shared():
    """The public instances and reference timetables, which are not part of the project."""
    if not SHARED.is_dir():
        if os.environ.get("CI"):
            pytest.fail(f"{SHARED} is missing, and tests may not skip in CI")
        pytest.skip(f"needs the public instances in {SHARED}")
    return SHARED


@pytest.fixture(scope="session")
def cbctt():
    return Command()


@pytest.fixture(scope="session")
def demo(cbctt, tmp_path_factory, worker_id):
    """A workspace in which a small version of the demo has run. Tests only read it."""
    base = tmp_path_factory.getbasetemp()
    root = (base if worker_id == "master" else base.parent) / "demo"
    root.mkdir(exist_ok=True)
    with FileLock(root.with_suffix(".lock")):
        if not (root / "warehouse.duckdb").exists():
            (root / "small.toml").write_text(SMALL_DEMO)
            cbctt("run", "small.toml", cwd=root)
    return root
