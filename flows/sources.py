"""Turns the files, folders and families that a study names into instances."""

import unicodedata
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import NamedTuple

from cbctt.flows.public import FAMILIES, fetched_family
from cbctt.solver.errors import InputError, suggest
from cbctt.solver.formats.instance_reader import instance_name, read_instance
from cbctt.solver.formats.instance_writer import format_instance
from cbctt.solver.instance import Instance
from cbctt.solver.synthetic import make_impossible_instances, make_synthetic_instances
from cbctt.warehouse import durable

SYNTHETIC = "synthetic"
SUFFIXES = (".ctt", ".ectt")


class Inputs(NamedTuple):
    instances: dict[Path, Instance]
    """In order of name, each name once."""
    skipped: list[str]
    """What was wrong with each file that is left out."""
    idle_exclusions: list[str]
    """The excluded names that no file has."""


def located(typed: str, base: Path) -> Path:
    """A path as it is typed in a file. A `~` that is nobody's home is part of a name."""
    try:
        return base / Path(typed).expanduser()
    except (RuntimeError, ValueError):
        return base / typed


def resolve_source(source: str, base: Path) -> str:
    """An absolute path that exists, or the name of the synthetic family."""
    path = located(source, base).absolute()
    if path.exists():
        return str(path)
    if source.lower() == SYNTHETIC:
        return SYNTHETIC
    if source.lower() in FAMILIES:
        return str(fetched_family(source.lower()))
    if same := _spelt_alike(path):
        return str(same)
    raise InputError(
        f"there is no such file or folder{suggest(source, [*FAMILIES, SYNTHETIC])}", path
    )


def _spelt_alike(path: Path) -> Path | None:
    """A file's text has its accents composed, but a name that came from macOS may not."""
    found = Path()
    for part in path.parts:
        spellings = (found / each for each in (part, unicodedata.normalize("NFD", part)))
        if (existing := next(filter(Path.exists, spellings), None)) is None:
            return None
        found = existing
    return found


def read_sources(sources: Collection[str], exclude: Collection[str], home: Path) -> Inputs:
    """Read every instance file. The synthetic family is first written to a folder in `home`."""
    found: dict[str, tuple[Path, Instance]] = {}
    skipped = []
    paths = instance_files(sources, home)
    for path in paths:
        if any(name in exclude for name in _names(path)):
            continue
        try:
            check_storable(path)
            instance = read_instance(path)
        except InputError as error:
            skipped.append(str(error))
            continue
        first_path, first = found.setdefault(instance.name, (path, instance))
        if first.instance_id != instance.instance_id:
            skipped.append(f"{path}: a different instance has the same name: {first_path}")
    if not found:
        raise InputError("\n".join(skipped or ["every instance is excluded"]))
    names = {name for path in paths for name in _names(path)}
    idle = [name for name in exclude if name not in names]
    return Inputs(dict(found[name] for name in sorted(found)), skipped, idle)


def check_storable(path: Path) -> None:
    """The warehouse records where a file came from, and holds only text."""
    if any("\ud800" <= letter <= "\udfff" for letter in str(path)):
        raise InputError("this path is not UTF-8; rename it, or set a UTF-8 locale", path)


def _names(path: Path) -> tuple[str, str]:
    return instance_name(path), instance_name(path) + path.suffix


def instance_files(sources: Collection[str], home: Path) -> list[Path]:
    """Each file once."""
    paths = list(dict.fromkeys(path for source in sources for path in _files(source, home)))
    if not paths:
        raise InputError(f"there is no .ctt or .ectt file in {', '.join(sources)}")
    return paths


def files_in(source: Path, suffixes: Collection[str]) -> Iterator[Path]:
    """A file itself, or a folder's files of those kinds, to any depth but for what is hidden."""
    if not source.is_dir():
        yield source
    for path in sorted(source.rglob("*")):
        is_hidden = any(part.startswith(".") for part in path.relative_to(source).parts)
        if path.suffix.lower() in suffixes and not is_hidden and not path.is_dir():
            yield path


def _files(source: str, home: Path) -> Iterator[Path]:
    if source == SYNTHETIC:
        return _write_synthetic(home / SYNTHETIC)
    return files_in(Path(source), SUFFIXES)


def _write_synthetic(folder: Path) -> Iterator[Path]:
    for instance in make_synthetic_instances() + make_impossible_instances():
        path = folder / f"{instance.name}.ectt"
        if not path.exists():
            durable.write_text(path, format_instance(instance))
        yield path
