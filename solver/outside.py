"""Somebody else's solver, run as a command. We validate and score what it writes."""

import hashlib
import json
import math
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from threading import Event
from typing import ClassVar, Literal, NamedTuple

from cbctt.solver import supervisor
from cbctt.solver.errors import InputError, suggest
from cbctt.solver.formats.instance_writer import write_instance
from cbctt.solver.instance import Instance
from cbctt.solver.judging import add_progress, judge
from cbctt.solver.result import Result
from cbctt.solver.search.parameters import Parameters
from cbctt.solver.span import Declared, Value, as_text

PLACEHOLDERS = ("instance", "output", "seconds", "whole_seconds", "seed", "progress")

_PLACEHOLDER = re.compile(r"\{(\w+)\}")
_SHELL_WORDS = {"<", ">", ">>", "2>", "2>&1", "|", "&", "&&", "||", ";"}
_OUTPUT_KEPT = 2_000
_POLL_SECONDS = 0.05


class _Ending(NamedTuple):
    code: int
    """The exit code, or minus the signal that ended it."""
    has_overrun: bool
    cpu_seconds: float
    wall_seconds: float


@dataclass(frozen=True)
class OutsideSolver:
    name: str
    command: tuple[str, ...]
    folder: Path
    """Where it runs, and what relative paths start from."""
    files: tuple[Path, ...]
    """The executable and whatever else decides its behaviour."""
    version: str
    format: Literal["ctt", "ectt"] = "ctt"
    grace_seconds: float = 5
    """How long it may go on beyond 110% of its budget."""
    declared: Mapping[str, Declared] = field(default_factory=dict, hash=False)
    """Its own parameters, each of which is a placeholder in the command."""
    kind: ClassVar[str] = "solver"

    @classmethod
    def declare(
        cls,
        name: str,
        command: str | Sequence[str],
        folder: Path,
        files: Sequence[str] = (),
        declared: Mapping[str, Declared] | None = None,
    ) -> "OutsideSolver":
        """Arguments that are files count towards the version without being declared."""
        program, *arguments = words = split_command(command, declared or ())
        program = os.path.expanduser(program)  # noqa: PTH111 - a Path would lose a leading "./"
        found = shutil.which(folder / program if os.sep in program else program)
        if found is None:
            hint = f'; did you mean "./{program}"?' if shutil.which(folder / program) else ""
            raise InputError(f'{name}: there is no program "{program}" that can be run{hint}')
        paths = [Path(found).absolute(), *(folder / Path(each).expanduser() for each in files)]
        paths += [folder / word for word in arguments if os.path.isfile(folder / word)]  # noqa: PTH113
        version = _version(words, paths)
        return cls(name, words, folder, tuple(paths), version, declared=declared or {})

    def settings(self, parameters: Parameters) -> dict[str, Mapping[str, object]]:
        ours = {"format": self.format, "grace_seconds": self.grace_seconds}
        return {"outside": ours} | ({"declared": self.values(parameters)} if self.declared else {})

    def values(self, parameters: Parameters) -> dict[str, Value]:
        given = parameters.outside.get(self.name, {})
        check_values(self.name, self.declared, given)
        return {name: given.get(name, each.default) for name, each in self.declared.items()}

    def run(
        self,
        instance: Instance,
        seconds: float,
        seed: int,
        stop: Event,
        parameters: Parameters | None = None,
    ) -> Result:
        if _version(self.command, self.files) != self.version:
            newest = max(_files_in(self.files), key=lambda path: path.stat().st_mtime)
            raise InputError(f"{self.name} has changed since the study began", newest)
        with tempfile.TemporaryDirectory(prefix="cbctt-run-") as scratch:
            paths = {
                "instance": Path(scratch, f"instance.{self.format}"),
                "output": Path(scratch, "timetable.sol"),
                "progress": Path(scratch, "progress.csv"),
            }
            write_instance(instance, paths["instance"])
            values = {
                "seconds": f"{seconds:.15g}",
                "whole_seconds": math.ceil(seconds),
                "seed": seed,
            }
            for name, value in self.values(parameters or Parameters()).items():
                values[name] = as_text(value)
            words = [
                _PLACEHOLDER.sub(lambda match: str((paths | values)[match[1]]), word)
                for word in self.command[1:]
            ]
            given = math.ceil(seconds) if "{whole_seconds}" in "".join(self.command) else seconds
            limit = 1.1 * given + self.grace_seconds
            ending, output = self._supervise([str(self.files[0]), *words], limit, scratch, stop)
            result = Result(
                self.name, seed, None, ending.cpu_seconds, wall_seconds=ending.wall_seconds
            )
            if ending.has_overrun:
                result = replace(
                    result, failure="overran", reason=f"it was ended after {limit:g} s"
                )
            elif ending.code:
                how = f"exit code {ending.code}" if ending.code > 0 else f"signal {-ending.code}"
                result = replace(result, failure="crashed", reason=f"it ended with {how}")
            else:
                result = add_progress(judge(result, instance, paths["output"]), paths["progress"])
        if result.is_feasible or not output:
            return result
        return replace(result, reason=f"{result.reason}; its output ends:\n{output}")

    def _supervise(
        self, words: list[str], limit: float, scratch: str, stop: Event
    ) -> tuple[_Ending, str]:
        command = [sys.executable, "-I", "-S", supervisor.__file__, str(limit), scratch, *words]
        with tempfile.TemporaryFile() as log:
            with subprocess.Popen(
                command,
                cwd=self.folder,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                # It must outlast a signal to our group, in order to end the solver.
                start_new_session=True,
            ) as process:
                assert process.stdin
                assert process.stdout
                try:
                    while process.poll() is None and not stop.is_set():
                        with suppress(subprocess.TimeoutExpired):
                            process.wait(_POLL_SECONDS)
                finally:
                    process.stdin.close()
                report = process.stdout.read()
            log.seek(max(0, log.seek(0, os.SEEK_END) - _OUTPUT_KEPT))
            output = log.read().decode(errors="replace").strip()
        if not report:
            raise InputError(f"{self.name} cannot be started: {output}")
        return _Ending(*json.loads(report)), output


def check_values(solver: str, declared: Mapping[str, Declared], given: Mapping[str, Value]) -> None:
    for name, value in given.items():
        if name not in declared:
            raise InputError(f'{solver} declares no parameter "{name}"{suggest(name, declared)}')
        try:
            declared[name].check(value)
        except InputError as error:
            raise InputError(f"{name} of {solver}: {error}") from None


def split_command(command: str | Sequence[str], declared: Collection[str] = ()) -> tuple[str, ...]:
    """The words of a command template, checked. `declared` are the solver's own placeholders."""
    try:
        words = tuple(shlex.split(command) if isinstance(command, str) else command)
    except ValueError as error:
        raise InputError(f"the command cannot be split into words: {error}") from None
    if shell := _SHELL_WORDS.intersection(words):
        raise InputError(
            f'no shell runs the command, so "{min(shell)}" has no effect; use a script'
        )
    used = {name for word in words[1:] for name in _PLACEHOLDER.findall(word)}
    if taken := set(declared).intersection(PLACEHOLDERS):
        raise InputError(f'a parameter cannot be called "{min(taken)}", which is a placeholder')
    for name in sorted(used.difference(known := (*PLACEHOLDERS, *declared))):
        hint = suggest(name, known) or f"; there are {', '.join(known)}"
        raise InputError(f"the command has the unknown placeholder {{{name}}}{hint}")
    if missing := {"instance", "output", *declared} - used:
        raise InputError(f"the command needs the placeholder {{{min(missing)}}}")
    return words


def _version(words: Sequence[str], paths: Sequence[Path]) -> str:
    states = [(path, path.stat()) for path in _files_in(paths)]
    contents = [_file_hash(path, state.st_size, state.st_ctime_ns) for path, state in states]
    return hashlib.sha256(json.dumps([words, contents]).encode()).hexdigest()[:16]


def _files_in(paths: Sequence[Path]) -> Iterator[Path]:
    for path in paths:
        if not path.exists():
            raise InputError("there is no such file or folder", path)
        if path.is_dir():
            inside = (each for each in sorted(path.iterdir()) if each.exists())
            yield from _files_in([e for e in inside if not e.name.startswith((".", "__pycache__"))])
        else:
            yield path


@lru_cache(maxsize=100_000)
def _file_hash(path: Path, _size: int, _changed_ns: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
