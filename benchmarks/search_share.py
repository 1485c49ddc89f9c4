"""The share of a ten-minute study's CPU time that goes to searching.

    uv run python benchmarks/search_share.py COMPETITION_FOLDER

It is `landscape` with fewer runs, on two workers. Every process counts, Prefect's server too.
"""

import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
from measuring import COMMAND, report

from cbctt.warehouse.query import query
from cbctt.warehouse.workspace import Workspace

STUDY = """
instances = "itc2007"
exclude = ["comp01", "comp11"]
sampling = { runs = 8, seconds = [0.25, 0.5, 1] }
solving = { runs = 2, seconds = 6 }
"""


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        (study := Path(folder, "ten-minutes.toml")).write_text(STUDY)
        options = ["--instances", sys.argv[1], "--workers", "2", "--workspace", folder]
        started, used = time.monotonic(), {}
        process = psutil.Popen([COMMAND, "run", study, *options], stdout=subprocess.DEVNULL)
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                for each in (process, *process.children(recursive=True)):
                    used[each.pid] = sum(each.cpu_times()[:2])
            time.sleep(0.2)
        runs = query(Workspace(Path(folder)), "select cpu_seconds from marts.runs")[1]
        minutes = (time.monotonic() - started) / 60
    total, searching = sum(used.values()), sum(seconds for (seconds,) in runs)
    print(f"{minutes:.1f} minutes; {total:.0f} CPU seconds, {searching:.0f} of them searching")
    report("the share of searching", 100 * searching / total, "%", searching >= 0.9 * total)


if __name__ == "__main__":
    main()
