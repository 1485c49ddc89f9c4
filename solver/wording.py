"""Numbers in sentences."""


def amount(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + "s" * (number != 1)
