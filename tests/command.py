import json
import os
import subprocess
import sys
from pathlib import Path


class Command:
    """The installed `cbctt`, run as a user would."""

    path = Path(sys.executable).with_name("cbctt")

    def __call__(self, *arguments, cwd=None, code=0):
        done = subprocess.run(
            [self.path, *map(str, arguments)], cwd=cwd, capture_output=True, text=True, timeout=600
        )
        assert done.returncode == code, done.stdout + done.stderr
        assert "Traceback" not in done.stderr
        return done

    def json(self, *arguments, **options):
        lines = self(*arguments, "--json", **options).stdout.splitlines()
        return [json.loads(line) for line in lines]

    def start(self, *arguments, cwd=None, **environment):
        """In a process group of its own, as a terminal would start it."""
        return subprocess.Popen(
            [self.path, *map(str, arguments)],
            cwd=cwd,
            env=os.environ | environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
        )
