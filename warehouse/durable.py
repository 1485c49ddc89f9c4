"""Put a file in place so that a crash leaves either the old one or the whole new one."""

import os
from pathlib import Path


def rename(source: Path, target: Path) -> None:
    """Rename `source` to `target`, and return once the content and the name are on disk."""
    _sync(source, os.O_RDWR)
    source.replace(target)
    if os.name == "posix":  # Windows cannot open a folder.
        _sync(target.parent, os.O_RDONLY)


def _sync(path: Path, flags: int) -> None:
    descriptor = os.open(path, flags)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
