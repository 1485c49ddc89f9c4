"""Put a file in place so that a crash leaves either the old one or the whole new one."""

import os
import uuid
from pathlib import Path


def rename(source: Path, target: Path) -> None:
    """Rename `source` to `target`, and return once the content and the name are on disk."""
    _sync(source, os.O_RDWR)
    source.replace(target)
    if os.name == "posix":  # Windows cannot open a folder.
        _sync(target.parent, os.O_RDONLY)


def write_text(path: Path, text: str) -> None:
    """Threads and processes may overlap; the last one wins."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        partial.write_text(text, encoding="utf-8", newline="\n")
        rename(partial, path)
    finally:
        partial.unlink(missing_ok=True)


def _sync(path: Path, flags: int) -> None:
    descriptor = os.open(path, flags)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
