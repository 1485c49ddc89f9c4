"""Reads a study from its TOML file, or by the name of a built-in one."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from cbctt.flows.parameter_file import read_parameters
from cbctt.flows.public import MANIFEST
from cbctt.flows.sources import SUFFIXES, files_in, located, resolve_source
from cbctt.flows.study import Study
from cbctt.flows.toml_file import read_toml
from cbctt.solver.errors import InputError, suggest

BUILT_IN = {path.stem: path for path in sorted(Path(__file__).with_name("studies").glob("*.toml"))}


def study_path(study: str | PathLike[str]) -> Path:
    return BUILT_IN.get(str(study) if Path(study).is_file() else str(study).lower(), Path(study))


def read_study(study: str | PathLike[str], instances: Sequence[str | PathLike[str]] = ()) -> Study:
    """Read a study. `instances`, if given, replace the ones that it lists.

    Paths in the file are relative to the file, and come back absolute.
    """
    path, parsed = study_path(study), parse_study(study, instances)
    if path == BUILT_IN["demo"] and not instances:
        return parsed  # Its family is never a folder that happens to have the same name.
    base = Path() if path in BUILT_IN.values() else path.parent
    sources = [resolve_source(source, Path() if instances else base) for source in parsed.instances]
    if (tuning := parsed.tuning) and tuning.test:
        test = [each for source in tuning.test for each in _test_sources(source, base, sources)]
        tuning = tuning.model_copy(update={"test": test})
    return parsed.model_copy(update={"instances": sources, "tuning": tuning})


def _test_sources(source: str, base: Path, own: Sequence[str]) -> list[str]:
    """A family that lies whole among the study's own files need not be fetched."""
    names = {each.public_name for each in MANIFEST if each.family == source.lower()}
    if names and not (base / source).exists():
        files = [path for each in own for path in files_in(Path(each), SUFFIXES)]
        if names <= {path.stem for path in files}:
            return [str(path) for path in files if path.stem in names]
    return [resolve_source(source, base)]


def parse_study(study: str | PathLike[str], instances: Sequence[str | PathLike[str]] = ()) -> Study:
    """A study as its file has it, whether or not its instances are at hand."""
    path = study_path(study)
    if not path.suffix and not path.is_file():
        hint = suggest(str(study), BUILT_IN) or f"; the built-in ones are {', '.join(BUILT_IN)}"
        raise InputError(f'there is no study "{study}"{hint}')

    def complete(table: dict[str, Any]) -> dict[str, Any]:
        if instances:
            table["instances"] = [str(each) for each in instances]
        if isinstance(file := table.get("parameters"), str):
            table["parameters"] = read_parameters(located(file, path.parent))
        return {"name": path.stem, **table}

    return read_toml(path, Study, complete)
