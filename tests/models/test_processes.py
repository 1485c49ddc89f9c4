import os
import signal
import subprocess
import sys

import pytest

SCRIPT = """
import os, time
from cbctt.models.processes import map_in_processes

def linger(job):
    os.write(1, b"%d\\n" % os.getpid())
    time.sleep(600)

try:
    map_in_processes(linger, range(4), 2)
except KeyboardInterrupt:
    pass
"""


@pytest.mark.parametrize(
    ("send", "ending"), [(os.kill, signal.SIGKILL), (os.killpg, signal.SIGINT)]
)
def test_workers_end_with_their_parent(send, ending):
    parent = subprocess.Popen(
        [sys.executable, "-c", SCRIPT],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    )
    workers = {int(parent.stdout.readline()) for _ in range(2)}
    assert len(workers - {parent.pid}) == 2
    send(parent.pid, ending)
    # The pipes close only when every process that holds them has ended.
    assert "Traceback" not in parent.communicate(timeout=60)[1]
