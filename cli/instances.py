"""The commands on instances: `check`, `generate`, `realism` and `fetch`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

import cbctt
from cbctt.cli.options import AsJson, Seed
from cbctt.cli.output import BAD_INPUT, INCOMPLETE, NEGATIVE, show, show_json, show_table, tell
from cbctt.solver.errors import InputError
from cbctt.solver.wording import amount

_REALISM_ROWS = (
    ("instances", "instances", "{instances:,}"),
    ("AUC (95% interval)", "auc", "{auc:.2f} ({auc_low:.2f} to {auc_high:.2f})"),
    ("feasible", "feasible_share", "{feasible_share:.1%}"),
    ("unknown", "unknown_share", "{unknown_share:.1%}"),
    ("median distance", "median_distance", "{median_distance:.2f}"),
    ("median likeness", "median_likeness", "{median_likeness:.2f}"),
    ("near copies", "near_copy_share", "{near_copy_share:.1%}"),
)


def check(
    sources: Annotated[
        list[str], typer.Argument(metavar="INSTANCE...", help="Files, folders or families.")
    ],
    seconds: Annotated[float, typer.Option(help="About the most CPU time for each.")] = 10,
    seed: Seed = 0,
    witnesses: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Write a timetable of each feasible one here."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Say whether instances can be timetabled, and if not, why."""
    from cbctt.solver.formats.timetable_file import format_timetable
    from cbctt.solver.kernels.jit import announce_compiling

    code = 0
    with announce_compiling(tell):
        for path in _files(sources):
            try:
                instance = cbctt.read_instance(path)
            except InputError as error:
                tell(f"error: {error}")
                code = BAD_INPUT
                continue
            verdict = cbctt.check(instance, seconds, seed)
            if witnesses and verdict.witness is not None:
                _write_new(witnesses / f"{instance.name}.sol", format_timetable(verdict.witness))
            if as_json:
                fields = ("verdict", "reason", "method", "courses", "cpu_seconds")
                show_json({"instance": instance.name} | {f: getattr(verdict, f) for f in fields})
            else:
                show(f"{instance.name}: {verdict.verdict}; {verdict.reason}")
            code = max(code, 0 if verdict.verdict == "feasible" else NEGATIVE)
    raise typer.Exit(code)


def generate(
    like: Annotated[
        list[str], typer.Option(metavar="PATH", help="Instances to resemble; may be repeated.")
    ],
    count: Annotated[int, typer.Option(min=1, help="How many to write.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to write them to.")],
    seed: Seed = 0,
    keep: Annotated[
        Literal["all", "feasible", "selected"],
        typer.Option(help="selected: those that a model expects to behave like the real ones."),
    ] = "all",
    generator: Annotated[
        Literal["structured", "published"],
        typer.Option(help="published: that of De Coster et al., which draws uniformly."),
    ] = "structured",
    as_json: AsJson = False,
) -> None:
    """Write artificial instances that resemble real ones."""
    from cbctt.flows.console import progress
    from cbctt.solver.formats.instance_writer import format_instance

    reference = [cbctt.read_instance(path) for path in _files(like)]
    if keep == "selected":
        tell("checking instances to train the Selector")
    instances = cbctt.generate(reference, count, seed=seed, keep=keep, generator=generator)
    with progress("generating", count) as advance:
        for instance in instances:
            path = out / f"{instance.name}.ectt"
            _write_new(path, format_instance(instance))
            advance(1)
            if as_json:
                show_json({"instance": instance.name, "path": path})
    if not as_json:
        show(f"wrote {amount(count, 'instance')} to {out}")


def realism(
    sources: Annotated[
        list[str],
        typer.Argument(metavar="PATH...", help="Real instances: files, folders or families."),
    ],
    count: Annotated[
        int, typer.Option(min=1, help="How many each generator makes, at least.")
    ] = 300,
    held_out: Annotated[
        list[str] | None,
        typer.Option(metavar="PATH", help="Hold out these, not random halves; may be repeated."),
    ] = None,
    seconds: Annotated[float, typer.Option(help="About the most CPU time for each check.")] = 1,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Measure how real, how feasible and how new each generator's instances are."""
    from cbctt.flows.console import progress
    from cbctt.flows.realism import measure_realism
    from cbctt.solver.kernels.jit import announce_compiling

    real = [cbctt.read_instance(path) for path in _files(sources)]
    named = [cbctt.read_instance(path) for path in _files(held_out)] if held_out else []
    with announce_compiling(tell), progress("measuring", 1) as advance:
        results = measure_realism(
            real, count, seed=seed, seconds=seconds, held_out=named, advance=advance
        )
    if as_json:
        for result in results:
            show_json(result)
        return
    rows = [
        [label, *(form.format(**each) if each[key] is not None else "" for each in results)]
        for label, key, form in _REALISM_ROWS
    ]
    show_table(["", *(each["source"] for each in results)], rows)


def fetch(
    families: Annotated[
        list[str] | None,
        typer.Argument(metavar="[FAMILY]...", help="Such as itc2007. [default: all]"),
    ] = None,
    mirror: Annotated[
        str | None, typer.Option(metavar="URL", help="A server with FAMILY/NAME.ectt to use.")
    ] = None,
) -> None:
    """Download public instances, so that their family's name stands for them."""
    from cbctt.flows import public
    from cbctt.flows.console import progress

    with progress("fetching", 1) as advance:
        files, failures = public.fetch(families or (), mirror, advance)
    show(f"{amount(len(files), 'instance')} in {public.cache_folder()}, with the right checksums")
    for failure in failures:
        tell(f"error: {failure}")
    raise typer.Exit(INCOMPLETE if failures else 0)


def _files(sources: list[str]) -> list[Path]:
    from cbctt.flows.sources import instance_files, resolve_source

    return instance_files([resolve_source(source, Path()) for source in sources], Path())


def _write_new(path: Path, text: str) -> None:
    """The user did not choose this file's name, so anything else that has it is kept."""
    from cbctt.solver.formats.text import make_folder, read_text, write_text

    make_folder(path.parent)
    if path.exists() and read_text(path) != text:
        raise InputError("a different file is already here; choose another folder", path)
    write_text(path, text)
