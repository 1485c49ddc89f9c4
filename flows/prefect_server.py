"""A throwaway Prefect server on loopback, for flows that have been given no other.

Prefect's own temporary server takes the terminal's Ctrl-C before the flow can report to it, and
outlives a killed flow. This one has a session of its own and ends when its standard input closes.
"""

import asyncio
import gc
import os
import secrets
import shutil
import socket
import sqlite3
import subprocess
import sys
import tempfile
import threading
from contextlib import closing, suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path

import platformdirs

from cbctt.warehouse import durable


@cache
def ensure_server(is_scheduling: bool = False) -> subprocess.Popen[str] | None:
    """Start a server for the life of this process, unless `PREFECT_API_URL` names one.

    It returns at once: requests queue on the socket until the server is up.
    """
    if os.environ.get("PREFECT_API_URL"):
        return None
    # Whoever can reach the server can make it run a flow, and so a command.
    password = f"cbctt:{secrets.token_urlsafe(12)}"
    server = subprocess.Popen(
        [sys.executable, "-P", __file__, *["--scheduling"] * is_scheduling],
        env=os.environ | {"PREFECT_SERVER_API_AUTH_STRING": password},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        start_new_session=True,
    )
    assert server.stdout
    port, home = server.stdout.readline().strip().split(" ", 1)
    os.environ.update(
        PREFECT_API_URL=f"http://127.0.0.1:{port}/api",
        PREFECT_API_AUTH_STRING=password,
        PREFECT_HOME=home,
        PREFECT_API_REQUEST_TIMEOUT="300",
        no_proxy=f"127.0.0.1,{os.environ.get('no_proxy', '')}",
    )
    # The flow reports its own progress and errors.
    os.environ.setdefault("PREFECT_LOGGING_LEVEL", "CRITICAL")
    os.environ.setdefault("PREFECT_LOGGING_TO_API_ENABLED", "false")
    return server


def _serve(is_scheduling: bool) -> None:
    listener = socket.create_server(("127.0.0.1", 0))
    home = tempfile.mkdtemp(prefix="cbctt-prefect-")
    print(listener.getsockname()[1], home, flush=True)

    def end_with_parent() -> None:
        sys.stdin.read()
        shutil.rmtree(home, ignore_errors=True)
        os._exit(0)

    threading.Thread(target=end_with_parent, daemon=True).start()
    os.environ.update(
        PREFECT_HOME=home,
        PREFECT_SERVER_DATABASE_CONNECTION_URL=f"sqlite+aiosqlite:///{home}/prefect.db",
        PREFECT_SERVER_DATABASE_MIGRATE_ON_START="false",
        PREFECT_SERVER_REGISTER_BLOCKS_ON_START="false",
        PREFECT_SERVER_MEMOIZE_BLOCK_AUTO_REGISTRATION="false",
        PREFECT_SERVER_LOGGING_LEVEL="CRITICAL",
        PREFECT_UI_ENABLED=str(is_scheduling),
        PREFECT_UI_API_URL="/api",
        PREFECT_UI_STATIC_DIRECTORY=f"{home}/ui",
        PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT="false",
    )
    gc.disable()  # Nearly all that the imports allocate stays.
    import uvicorn
    from prefect.server.api.server import create_app

    _create_database(Path(home, "prefect.db"))
    # Only a schedule has a dashboard, and so a reader for what the background services record.
    app = create_app(ephemeral=not is_scheduling, webserver_only=not is_scheduling)
    gc.freeze()
    gc.set_threshold(100_000)
    gc.enable()
    uvicorn.Server(uvicorn.Config(app, log_level="critical")).run([listener])


def _create_database(path: Path) -> None:
    """Prefect's migrations take a third of the start, so the empty database is cached."""
    empty = platformdirs.user_cache_path("cbctt") / f"prefect-{version('prefect')}.db"
    if empty.exists():
        shutil.copyfile(empty, path)
        return
    from prefect.server.database import provide_database_interface

    asyncio.run(provide_database_interface().create_db())
    with suppress(OSError, sqlite3.Error), closing(sqlite3.connect(path)) as database:
        empty.parent.mkdir(parents=True, exist_ok=True)
        draft = empty.with_suffix(f".{secrets.token_hex()}")
        database.execute("vacuum into ?", [str(draft)])
        durable.rename(draft, empty)


if __name__ == "__main__":
    _serve("--scheduling" in sys.argv)
