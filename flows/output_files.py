"""Where a command may write the files that its user names, and how they get there whole."""

import filecmp
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from cbctt.solver.errors import InputError
from cbctt.solver.formats.text import make_folder
from cbctt.warehouse import durable


def check_output(output: Path, **inputs: Path | None) -> None:
    """Refuse now what would otherwise fail, or do harm, after the work."""
    _spare(output, **inputs)
    if not output.parent.is_dir():
        raise InputError("cannot be written: its folder does not exist", output)
    if output.is_dir() or not os.access(output if output.exists() else output.parent, os.W_OK):
        raise InputError("cannot be written: it is a folder, or read-only", output)


def save_file(path: Path, chunks: Iterable[bytes], force: bool) -> None:
    """A link stays one, and its target is replaced."""
    target = path.resolve()
    save_files(target.parent, {target.name: chunks}, force)


def save_files(folder: Path, contents: Mapping[str, Iterable[bytes]], force: bool) -> None:
    """Write the files under their names in `folder`: all of them, or none if one is refused.

    Without `force`, a file that is there already must have the same content.
    """
    for target in (folder / name for name in contents):
        _spare(target)
        if target.exists() and not target.is_file():
            raise InputError("cannot be written: it is a folder or a device", target)
    make_folder(folder)
    try:
        with TemporaryDirectory(prefix=".saving-", dir=folder) as drafts:
            for name, chunks in contents.items():
                draft, target = Path(drafts, name), folder / name
                with draft.open("wb") as file:
                    file.writelines(chunks)
                if target.exists() and not force and not filecmp.cmp(draft, target, shallow=False):
                    raise InputError(
                        "a different file is already here; --force replaces it", target
                    )
            for name in contents:
                durable.rename(Path(drafts, name), folder / name)
    except OSError as error:
        raise InputError(f"cannot be written to: {error.strerror}", folder) from None


def _spare(output: Path, **inputs: Path | None) -> None:
    if not output.exists():
        return
    if output.resolve().suffix == ".duckdb":
        raise InputError("this is a database; name another file to write", output)
    for what, path in inputs.items():
        if path and path.exists() and output.samefile(path):
            raise InputError(f"this is the {what}; name another file to write", output)
