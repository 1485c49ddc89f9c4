"""The format of the warehouse: numbered migrations, and the version that they leave."""

from pathlib import Path

from duckdb import DuckDBPyConnection

from cbctt.warehouse.errors import WarehouseError

MIGRATIONS = sorted(Path(__file__).with_name("migrations").glob("*.sql"))
FORMAT_VERSION = len(MIGRATIONS)


def checked_version(connection: DuckDBPyConnection) -> int:
    """The file's format version, 0 if it has no raw schema yet. A newer one is refused."""
    is_versioned = connection.execute(
        "from duckdb_tables() where schema_name = 'raw' and table_name = 'format'"
    ).fetchall()
    if not is_versioned:
        return 0
    [(version,)] = connection.execute("select max(version) from raw.format").fetchall()
    if version > FORMAT_VERSION:
        raise WarehouseError(
            f"the warehouse has format version {version}, which is newer than the version "
            f"{FORMAT_VERSION} that this cbctt knows: upgrade cbctt"
        )
    return int(version)


def migrate(connection: DuckDBPyConnection) -> None:
    """Apply the migrations that the file lacks."""
    for version in range(checked_version(connection) + 1, FORMAT_VERSION + 1):
        connection.execute(MIGRATIONS[version - 1].read_text(encoding="utf-8"))
        connection.execute("insert into raw.format values (?)", [version])
