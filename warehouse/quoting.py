"""Text for the places in SQL that take no bound parameter: names, comments and ATTACH."""


def literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
