"""What a flow run does differently when `cbctt serve` has started it."""

import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime

from cbctt.flows.console import say

SCHEDULER_PID = "CBCTT_SCHEDULER_PID"


@contextmanager
def if_scheduled() -> Iterator[None]:
    """It ends when the scheduler is gone, and logs its own ending, since no command does."""
    if (scheduler := os.getppid()) != int(os.environ.get(SCHEDULER_PID, -1)):
        yield
        return

    def end_with_scheduler() -> None:
        while os.getppid() == scheduler:
            time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=end_with_scheduler, daemon=True).start()
    try:
        yield
    except Exception as error:
        say(f"the run failed at {datetime.now():%Y-%m-%d %H:%M:%S}: {error}")
        raise
    say(f"the run finished at {datetime.now():%Y-%m-%d %H:%M:%S}")
