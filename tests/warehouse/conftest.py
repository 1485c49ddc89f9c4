import subprocess
import sys

import pytest

from cbctt.warehouse.workspace import Workspace

CLIENT = """
import sys, duckdb
connection = duckdb.connect(sys.argv[1], read_only=sys.argv[2] == "True")
print("connected", flush=True)
for statement in sys.stdin:
    print(connection.execute(statement).fetchall(), flush=True)
connection.close()
"""


class Client:
    """A DuckDB client in another process."""

    def __init__(self, database, read_only):
        self.process = subprocess.Popen(
            [sys.executable, "-c", CLIENT, database, str(read_only)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        assert self.process.stdout.readline() == "connected\n"

    def ask(self, statement):
        print(statement, file=self.process.stdin, flush=True)
        return self.process.stdout.readline().strip()

    def leave(self):
        if not self.process.stdin.closed:
            self.process.communicate()

    def crash(self):
        self.process.kill()
        self.leave()


@pytest.fixture
def workspace(tmp_path):
    return Workspace(tmp_path / 'l\'été "[1]" *#%20')


@pytest.fixture
def client(workspace):
    """Connects clients to the workspace, and sees them off."""
    clients = []

    def connect(*, read_only, database=workspace.database):
        clients.append(Client(database, read_only))
        return clients[-1]

    yield connect
    for each in clients:
        each.leave()
