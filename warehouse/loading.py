"""Load landed files into the raw schema. Loading a file twice changes nothing."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import NamedTuple

import duckdb
import pyarrow as pa
from duckdb import DuckDBPyConnection

from cbctt.warehouse import landed_files
from cbctt.warehouse.connection import Say
from cbctt.warehouse.workspace import Workspace

# A statement costs more than a small file, so files share one, up to this size on disk.
BATCH_BYTES = 16 * 2**20

# What a file's content can cause. A full disk or a lack of memory is not the file's fault.
_BAD_CONTENT = (
    landed_files.UnreadableFileError,
    pa.ArrowInvalid,
    pa.ArrowTypeError,
    duckdb.BinderException,
    duckdb.DataError,
    duckdb.IntegrityError,
    duckdb.InvalidInputException,
)


class SetAside(NamedTuple):
    """A landed file that could not be loaded, and where it is now."""

    path: Path
    reason: str

    def __str__(self) -> str:
        return f"{self.path}: {self.reason}"


@dataclass
class Load:
    rows: dict[str, int] = field(default_factory=dict)
    """The number of new rows in each raw table that takes landed files."""
    files: list[Path] = field(default_factory=list)
    """The files that are loaded, in the order of loading."""
    set_aside: list[SetAside] = field(default_factory=list)


def _new_rows(table: str, key: str) -> str:
    """The landed rows whose key is not stored yet; of several with one key, the first."""
    return f"""
        select * exclude (arrival) from landed
        where arrival in (
            select min(arrival) from landed anti join raw.{table} using ({key}) group by {key}
        )
    """


def _insert_keyed(table: str, key: str, connection: DuckDBPyConnection) -> int:
    return _count(connection, f"insert into raw.{table} by name {_new_rows(table, key)}")


def _insert_runs(connection: DuckDBPyConnection) -> int:
    runs = _new_rows("runs", "run_id")
    # A run that was deleted by hand and computed again must not inherit its old plateaus.
    connection.execute(f"delete from raw.plateaus where run_id in (select run_id from ({runs}))")
    connection.execute(
        "insert into raw.plateaus by name "
        f"select run_id, unnest(plateaus, recursive := true) from ({runs})"
    )
    return _count(
        connection, f"insert into raw.runs by name select * exclude (plateaus) from ({runs})"
    )


def _replace_studies(connection: DuckDBPyConnection) -> int:
    connection.execute("""
        delete from raw.instance_names
        using (select unnest(instances, recursive := true) from landed) as named
        where instance_names.instance = named.instance
            and instance_names.instance_id = named.instance_id
    """)
    connection.execute("""
        insert into raw.instance_names by name
        select instance, instance_id, path, file_sha256, landed_at as named_at
        from (select arrival, landed_at, unnest(instances, recursive := true) from landed)
        window pair as (partition by instance, instance_id order by arrival desc, path)
        qualify row_number() over pair = 1
    """)
    connection.execute("delete from raw.studies where study in (select study from landed)")
    return _count(
        connection,
        """
        insert into raw.studies by name
        select * exclude (arrival) from landed
        where arrival in (select max(arrival) from landed group by study)
        """,
    )


# Each loader reads the view `landed`, whose column `arrival` numbers the rows as they landed.
LOADERS: dict[str, Callable[[DuckDBPyConnection], int]] = {
    "studies": _replace_studies,
    "instances": partial(_insert_keyed, "instances", "instance_id"),
    "runs": _insert_runs,
    "verdicts": partial(_insert_keyed, "verdicts", "check_id"),
}


def load(workspace: Workspace, connection: DuckDBPyConnection, say: Say) -> Load:
    """Load what has landed. Loaded files stay where they are; bad ones are set aside."""
    done = Load(rows=dict.fromkeys(LOADERS, 0))

    def load_batch(table: str, files: Sequence[Path]) -> None:
        try:
            done.rows[table] += _load_together(connection, table, files)
            done.files.extend(files)
        except _BAD_CONTENT as error:
            if len(files) > 1:
                load_batch(table, files[: len(files) // 2])
                load_batch(table, files[len(files) // 2 :])
            else:
                bad = SetAside(_set_aside(workspace, files[0]), str(error).partition("\n")[0])
                say(f"set aside {bad}")
                done.set_aside.append(bad)

    for table in LOADERS:
        for files in _batches(landed_files.pending(workspace, table)):
            load_batch(table, files)
    return done


def _batches(files: Sequence[Path]) -> Iterator[list[Path]]:
    batch: list[Path] = []
    size = 0
    for path in files:
        batch.append(path)
        size += path.stat().st_size
        if size >= BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _load_together(connection: DuckDBPyConnection, table: str, files: Sequence[Path]) -> int:
    rows = pa.concat_tables([landed_files.read(path) for path in files])
    connection.register("landed", rows.append_column("arrival", pa.array(range(len(rows)))))
    connection.begin()
    try:
        count = LOADERS[table](connection)
    except duckdb.Error:
        connection.rollback()
        raise
    else:
        connection.commit()
    connection.unregister("landed")
    return count


def _count(connection: DuckDBPyConnection, statement: str) -> int:
    [(count,)] = connection.execute(statement).fetchall()
    return int(count)


def _set_aside(workspace: Workspace, path: Path) -> Path:
    folder = workspace.set_aside / path.parent.name
    folder.mkdir(parents=True, exist_ok=True)
    return path.replace(folder / path.name)
