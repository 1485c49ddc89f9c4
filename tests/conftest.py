import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", deadline=None, derandomize=True, database=None)
settings.load_profile("seeded")

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(scope="session")
def shared():
    """The public instances and reference timetables, which are not part of the project."""
    if not SHARED.is_dir():
        if os.environ.get("CI"):
            pytest.fail(f"{SHARED} is missing, and tests may not skip in CI")
        pytest.skip(f"needs the public instances in {SHARED}")
    return SHARED
