"""Keeps a running study's status current, and publishes its runs from time to time."""

import os
import time
from collections.abc import Callable

from cbctt.flows.console import say
from cbctt.solver.formats.text import parse_number
from cbctt.warehouse.errors import WarehouseError
from cbctt.warehouse.refresh import refresh
from cbctt.warehouse.workspace import Workspace

# Publishing takes at most a twentieth of a study's time, but comes at least once an hour.
_PAUSE_PER_SECOND_OF_REFRESH, _LONGEST_PAUSE = 20, 3_600


class Watcher:
    def __init__(self, workspace: Workspace, update_status: Callable[..., None]) -> None:
        self.set_aside: list[str] = []
        self._workspace = workspace
        self._update_status = update_status
        name = "CBCTT_PUBLISH_SECONDS"
        self._pause = parse_number(os.environ.get(name, "120"), name)
        self._pending, self._due = 0, 0.0

    def expect(self, jobs: int) -> None:
        self._pending, self._due = jobs, time.monotonic() + self._pause
        self._update_status(pending_jobs=jobs)

    def note_landed(self, jobs: int) -> None:
        self._pending -= jobs
        self._update_status(pending_jobs=self._pending)
        if self._pending and (started := time.monotonic()) >= self._due:
            try:
                self.set_aside += map(str, refresh(self._workspace, say=say).set_aside)
            except WarehouseError as error:
                say(f"the study goes on, but its runs so far are not published: {error}")
            now = time.monotonic()
            pause = min(_PAUSE_PER_SECOND_OF_REFRESH * (now - started), _LONGEST_PAUSE)
            self._due = now + max(self._pause, pause)
