"""A small study with budgets in iterations, and ways to watch the processes that run it."""

import time
from contextlib import suppress

import psutil

from cbctt import write_instance
from cbctt.solver.synthetic import make_synthetic_instances
from cbctt.warehouse.query import query
from cbctt.warehouse.workspace import Workspace

STUDY = """
instances = ["term"]

[sampling]
samplers = ["ils_neutral"]
runs = 4
iterations = [500_000, 1_000_000]

[solving]
solvers = ["hls", "sa"]
runs = 2
iterations = 1_500_000

[parameters.hill_climbing]
max_idle = 5_000
"""
INSTANCES = make_synthetic_instances()


def set_up(root, instances=6):
    (root / "term").mkdir(parents=True)
    for instance in INSTANCES[:instances]:
        write_instance(instance, root / "term" / f"{instance.name}.ectt")
    (root / "spring.toml").write_text(STUDY)
    return root


def rows(root, sql):
    return query(Workspace(root), sql)[1]


def tables(root):
    """Every mart and result of the study spring, but for the columns that hold times and paths."""
    listed = rows(
        root,
        """
        select schema_name || '.' || table_name, list(column_name) from duckdb_columns()
        where schema_name in ('marts', 'results')
            and not regexp_matches(column_name, 'seconds|_at$|^path$|^definition$')
        group by all
        """,
    )
    of_study = "study = 'spring'"
    scopes = {
        "study": of_study,
        "network_id": f"network_id in (select network_id from marts.networks where {of_study})",
    }
    found = {}
    for table, columns in listed:
        scope = next((scope for column, scope in scopes.items() if column in columns), "true")
        names = ", ".join(f'"{column}"' for column in sorted(columns))
        found[table] = rows(root, f"select {names} from {table} where {scope} order by all")
    return found


def read_until(process, text):
    log = ""
    while text not in log:
        line = process.stderr.readline()
        assert line, log
        log += line
    return log


def wait_for(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.2)
    return result


def marked(mark):
    """The live processes that have inherited LAB_MARK=mark."""
    found = []
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if process.environ().get("LAB_MARK") == mark:
                found.append(process)
    return found
