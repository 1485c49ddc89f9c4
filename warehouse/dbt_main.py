"""dbt's command line, as a child process that does not outlive its parent."""

import gc
import os
import threading


def _exit_with_parent() -> None:
    # The parent holds the other end of standard input and never writes to it.
    os.read(0, 1)
    os._exit(1)


def main() -> None:
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    # dbt keeps most of what it allocates, so frequent collections only cost time.
    gc.set_threshold(200_000)
    from dbt.cli.main import cli

    gc.freeze()
    cli(prog_name="cbctt dbt")


if __name__ == "__main__":
    main()
