"""The `predict` command."""


def predict() -> None:
    raise NotImplementedError
