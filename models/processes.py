"""Worker processes, for fits that hold the GIL. They end with the process that started them."""

import os
import signal
import threading
import time
from collections.abc import Callable, Iterable
from typing import TypeVar

from joblib import Parallel, delayed

Job = TypeVar("Job")
Done = TypeVar("Done")


def map_in_processes(do: Callable[[Job], Done], jobs: Iterable[Job], workers: int) -> list[Done]:
    """In the order of the jobs. One worker means this process."""
    parallel = Parallel(workers, max_nbytes=None, initializer=_follow, initargs=(os.getpid(),))
    return list(parallel(map(delayed(do), jobs)))


def _follow(parent: int) -> None:
    # A terminal's Ctrl-C reaches the parent too, which then ends its workers.
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def end_with_parent() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=end_with_parent, daemon=True).start()
