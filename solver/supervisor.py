"""A script that runs a command, times it, and leaves none of its processes behind.

It ends the command at a time limit, or when its own standard input closes, as it does when the
caller is killed. It imports nothing from the package, to start within milliseconds.
"""

import json
import os
import select
import shutil
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress


def _supervise(limit: float, scratch: str, command: list[str]) -> None:
    started = time.monotonic()
    try:
        process = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=sys.stderr, start_new_session=True
        )
    except OSError as error:
        sys.exit(str(error))
    has_overrun = threading.Event()

    def end_all() -> None:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)

    def watch() -> None:
        if not select.select([sys.stdin], [], [], limit)[0]:
            has_overrun.set()
        end_all()

    threading.Thread(target=watch, daemon=True).start()
    _, status, usage = os.wait4(process.pid, 0)
    cpu_seconds, wall_seconds = usage.ru_utime + usage.ru_stime, time.monotonic() - started
    report = [os.waitstatus_to_exitcode(status), has_overrun.is_set(), cpu_seconds, wall_seconds]
    end_all()
    try:
        os.write(sys.stdout.fileno(), json.dumps(report).encode())
    except BrokenPipeError:
        shutil.rmtree(scratch, ignore_errors=True)


if __name__ == "__main__":
    _supervise(float(sys.argv[1]), sys.argv[2], sys.argv[3:])
