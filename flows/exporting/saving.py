"""Puts exported files in place whole, and never over a different file unless told to."""

import filecmp
from collections.abc import Iterable, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from cbctt.solver.errors import InputError
from cbctt.solver.formats.text import make_folder


def save_files(folder: Path, contents: Mapping[str, Iterable[bytes]], force: bool) -> None:
    """Write the files under their names in `folder`: all of them, or none if one is refused."""
    for target in (folder / name for name in contents):
        if target.exists() and not target.is_file():
            raise InputError("cannot be written: it is a folder or a device", target)
    make_folder(folder)
    try:
        with TemporaryDirectory(prefix=".export-", dir=folder) as drafts:
            for name, chunks in contents.items():
                draft, target = Path(drafts, name), folder / name
                with draft.open("wb") as file:
                    file.writelines(chunks)
                if target.exists() and not force and not filecmp.cmp(draft, target, shallow=False):
                    raise InputError(
                        "a different file is already here; --force replaces it", target
                    )
            for name in contents:
                Path(drafts, name).replace(folder / name)
    except OSError as error:
        raise InputError(f"cannot be written to: {error.strerror}", folder) from None
