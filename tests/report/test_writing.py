import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Event

import pytest

from cbctt import InputError
from cbctt.flows import reporting
from cbctt.warehouse.connection import connect
from cbctt.warehouse.errors import WarehouseError
from cbctt.warehouse.workspace import Workspace


@pytest.fixture
def workspace(reported, tmp_path):
    shutil.copy(reported.database, tmp_path)
    return Workspace(tmp_path)


def test_the_command_needs_no_results_and_writes_where_it_is_told(workspace):
    with connect(workspace.database, read_only=False) as connection:
        connection.execute("drop schema results cascade")
    target = workspace.root / "out" / "page.html"
    command = Path(sys.executable).with_name("cbctt")
    done = subprocess.run(
        [command, "report", "--workspace", workspace.root, "-o", target],
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stdout, done.stderr) == (0, f"{target}\n", "")
    page = target.read_text(encoding="utf-8")
    assert "Fitness network" in page
    assert "Predicted against actual" not in page
    assert list(target.parent.iterdir()) == [target]


def test_it_waits_for_a_client_that_writes(workspace, monkeypatch):
    is_waiting = Event()
    monkeypatch.setattr(reporting, "say", lambda _: is_waiting.set())
    with ThreadPoolExecutor(1) as pool, connect(workspace.database, read_only=False) as client:
        writing = pool.submit(reporting.write_report, workspace)
        assert is_waiting.wait(30)
        client.execute("update raw.studies set study = 'renamed' where study = 'barren'")
    assert "<h2>renamed</h2>" in writing.result().read_text(encoding="utf-8")


def test_a_slow_writer_does_not_leave_an_old_page(workspace, monkeypatch):
    def render(studies, _):
        if len(studies) > 1:
            with connect(workspace.database, read_only=False) as connection:
                connection.execute("delete from raw.studies where study <> 'imports'")
        return " ".join(study.study for study in studies)

    monkeypatch.setattr(reporting, "render_page", render)
    assert reporting.write_report(workspace).read_text() == "imports"


def test_bad_places_are_refused_and_leave_nothing(workspace):
    with pytest.raises(WarehouseError, match="no warehouse"):
        reporting.write_report(Workspace(workspace.root / "elsewhere"))
    with pytest.raises(InputError, match="this is a database"):
        reporting.write_report(workspace, workspace.database)
    (folder := workspace.root / "folder").mkdir()
    with pytest.raises(InputError, match="it is a folder"):
        reporting.write_report(workspace, folder)
    with pytest.raises(InputError, match="cannot be made a folder"):
        reporting.write_report(workspace, workspace.database / "page.html")
    assert set(workspace.root.iterdir()) == {workspace.database, folder}


def test_old_marts_are_explained(workspace):
    with connect(workspace.database, read_only=False) as connection:
        connection.execute("drop table marts.fitness_edges")
    with pytest.raises(WarehouseError, match="cbctt dbt build"):
        reporting.write_report(workspace)
