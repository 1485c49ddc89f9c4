"""What the warehouse raises. Each message is written for the user."""

from collections.abc import Sequence


class WarehouseError(Exception):
    """The warehouse cannot do what was asked."""


class WarehouseBusyError(WarehouseError):
    """A client holds the warehouse open in a way that shuts others out."""


class NotStoredError(WarehouseError):
    """A command names something that the warehouse does not hold."""


class DataTestError(WarehouseError):
    """A build failed its data tests, and was not published."""

    def __init__(self, message: str, tests: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.tests = tuple(tests)
