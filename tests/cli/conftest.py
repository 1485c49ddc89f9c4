import pytest

from cbctt import write_instance
from cbctt.solver.synthetic import make_synthetic_instances


@pytest.fixture
def instance_file(tmp_path):
    path = tmp_path / "term one.ectt"
    write_instance(make_synthetic_instances()[0], path)
    return path
