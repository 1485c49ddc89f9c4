"""The `export` command."""


def export() -> None:
    raise NotImplementedError
