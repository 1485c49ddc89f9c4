"""The Parquet files that carry rows from the searches to the next refresh."""

import time
import uuid
from contextlib import suppress
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from cbctt.warehouse import durable
from cbctt.warehouse.errors import WarehouseError
from cbctt.warehouse.workspace import Workspace

_ABANDONED_SECONDS = 3_600


class UnreadableFileError(WarehouseError):
    """A landed file is damaged, or is not Parquet."""


def write(workspace: Workspace, table: str, rows: pa.Table) -> None:
    """Land `rows` for `raw.<table>`, whole or not at all. Threads and processes may overlap."""
    if not rows.num_rows:
        return
    folder = workspace.landing / table
    folder.mkdir(parents=True, exist_ok=True)
    partial = folder / f"{time.time_ns():020d}-{uuid.uuid4().hex}.partial"
    try:
        with partial.open("wb") as file:
            pq.write_table(rows, file, use_dictionary=False, write_page_checksum=True)
        durable.rename(partial, partial.with_suffix(".parquet"))
    finally:
        partial.unlink(missing_ok=True)


def pending(workspace: Workspace, table: str) -> list[Path]:
    """The files that wait to be loaded into `raw.<table>`, oldest first."""
    return sorted((workspace.landing / table).glob("*.parquet"))


def delete_abandoned(workspace: Workspace) -> None:
    """Delete the files that killed processes left half written."""
    for path in workspace.landing.glob("*/*.partial"):
        with suppress(FileNotFoundError):
            if path.stat().st_mtime < time.time() - _ABANDONED_SECONDS:
                path.unlink()


def read(path: Path) -> pa.Table:
    # Arrow reports damaged content as OSError too: reading first tells it from a failing disk.
    content = path.read_bytes()
    try:
        return pq.ParquetFile(pa.BufferReader(content), page_checksum_verification=True).read()
    except MemoryError:
        raise
    except (pa.ArrowException, OSError, UnicodeDecodeError) as error:
        raise UnreadableFileError(str(error)) from error
