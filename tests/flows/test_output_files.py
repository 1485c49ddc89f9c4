import pytest

from cbctt import InputError
from cbctt.flows.output_files import check_output, save_file


def test_no_command_writes_over_a_database_even_through_a_link(tmp_path):
    (database := tmp_path / "dashboard.duckdb").write_text("mine")
    (link := tmp_path / "out.csv").symlink_to(database)
    for path in (database, link):
        with pytest.raises(InputError, match="this is a database"):
            check_output(path)
        with pytest.raises(InputError, match="this is a database"):
            save_file(path, [b"new"], force=True)
    assert database.read_text() == "mine"
