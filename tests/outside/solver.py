"""An outside solver that behaves as it is told: solver.py HOW INSTANCE OUTPUT SEED [PROGRESS]."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

how, instance, output, seed, *progress = sys.argv[1:]
lines = Path(instance).read_text().splitlines()
if how == "by-seed":
    how = ["good", "crash", "short"][int(seed)]
if how == "crash":
    sys.exit("out of ideas")
if how == "abort":
    os.kill(os.getpid(), signal.SIGKILL)
if how == "hang":
    subprocess.Popen(["sleep", "600"])
    Path("started").touch()
    time.sleep(600)
while time.process_time() < 0.05:
    pass
# The timetables lie ready in the folder where it runs, under the instances' names.
timetable = Path(f"{lines[0].split()[1]}.sol").read_text().splitlines(keepends=True)
texts = {"good": timetable + timetable[:1], "short": timetable[1:], "garbage": ["what\n"]}
if how in texts:
    Path(output).write_text("".join(texts[how]))
if progress:
    Path(progress[0]).write_text(Path("progress.txt").read_text())
