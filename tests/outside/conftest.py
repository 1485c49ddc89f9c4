import shutil
from pathlib import Path

import pytest

from cbctt import solve, write_instance, write_timetable
from cbctt.solver.synthetic import make_synthetic_instances


@pytest.fixture(scope="module")
def solved():
    instances = make_synthetic_instances()[:6]
    return {each: solve(each, "hls", iterations=5_000) for each in instances}


@pytest.fixture
def lab(solved, tmp_path):
    """A folder with six instances in term/, a timetable for each, and the outside solver."""
    root = tmp_path / "a lab; $HOME"
    (root / "term").mkdir(parents=True)
    shutil.copy(Path(__file__).with_name("solver.py"), root)
    for instance, result in solved.items():
        write_instance(instance, root / "term" / f"{instance.name}.ectt")
        write_timetable(result.timetable, root / f"{instance.name}.sol")
    return root
