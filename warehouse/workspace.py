"""Where a workspace keeps its files."""

from dataclasses import dataclass
from pathlib import Path

from cbctt.warehouse.errors import WarehouseError


@dataclass(frozen=True)
class Workspace:
    """A folder with a warehouse. What is not meant for users lies under `.cbctt/`."""

    root: Path

    def __post_init__(self) -> None:
        # dbt runs in another folder, and DuckDB reads a relative `md:...` as an address.
        object.__setattr__(self, "root", Path(self.root).absolute())
        # DuckDB would put the write-ahead log of `a?b/x.duckdb` at `a.wal?b/x.duckdb`.
        if "?" in str(folder := self.root.resolve()):
            raise WarehouseError(f'DuckDB cannot write under a path that has a "?": {folder}')

    @property
    def database(self) -> Path:
        return self.root / "warehouse.duckdb"

    @property
    def report(self) -> Path:
        return self.root / "report.html"

    @property
    def parquet(self) -> Path:
        """The marts and results, a file each."""
        return self.root / "parquet"

    @property
    def tuned(self) -> Path:
        """The parameter files of tuning studies."""
        return self.root / "tuned"

    @property
    def state(self) -> Path:
        return self.root / ".cbctt"

    @property
    def landing(self) -> Path:
        """Parquet files that wait for a refresh, in a folder per raw table."""
        return self.state / "landing"

    @property
    def set_aside(self) -> Path:
        """Landed files that could not be loaded."""
        return self.state / "set-aside"

    @property
    def status(self) -> Path:
        return self.state / "status"

    @property
    def lock(self) -> Path:
        return self.state / "refresh.lock"

    @property
    def drafts(self) -> Path:
        """Holds the copy of the warehouse that is being built."""
        return self.state / "drafts"

    @property
    def dbt(self) -> Path:
        """dbt's compiled files and logs."""
        return self.state / "dbt"
