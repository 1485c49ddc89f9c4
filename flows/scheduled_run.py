"""What a flow run does differently when `cbctt serve` has started it."""

import os
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime

SCHEDULER_PID = "CBCTT_SCHEDULER_PID"


def start_quietly() -> None:
    """Until such a run begins, Ctrl-C ends its process with no traceback from Prefect's imports."""
    if _scheduler():
        signal.signal(signal.SIGINT, signal.SIG_DFL)


@contextmanager
def if_scheduled() -> Iterator[None]:
    """It ends when the scheduler is gone, and logs its own ending, since no command does."""
    from cbctt.flows.console import say  # Every command imports this module.

    if not (scheduler := _scheduler()):
        yield
        return

    def end_with_scheduler() -> None:
        while os.getppid() == scheduler:
            time.sleep(0.5)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=end_with_scheduler, daemon=True).start()
    try:
        yield
    except Exception as error:
        say(f"the run failed at {datetime.now():%Y-%m-%d %H:%M:%S}: {error}")
        raise
    say(f"the run finished at {datetime.now():%Y-%m-%d %H:%M:%S}")


def _scheduler() -> int | None:
    """The id of the `serve` process, if that is this one's parent."""
    parent = os.getppid()
    return parent if os.environ.get(SCHEDULER_PID) == str(parent) else None
