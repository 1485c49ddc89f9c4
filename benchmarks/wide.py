"""Every command, Python call, flow stage and dbt model, on a tiny, a usual and a very large input.

uv run python benchmarks/wide.py --seed 1 [--only REGEX] [--sizes large] [--scale 1]

`fetch` is left out, being a download, and `serve`, which repeats `run`.
"""

import argparse
import json
import re
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from made_up_instances import TINY, USUAL, largest
from measuring import Usage, measure, total
from wide_calls import ON_FILES, ON_THE_WAREHOUSE
from wide_inputs import Inputs

from cbctt.solver.search.algorithms import ALGORITHMS
from cbctt.warehouse.dbt_process import PROJECT

SIZES = {"tiny": "Tiny", "usual": "Usual", "large": "Very large"}
# Models take several instances, so the very large one borrows the usual models.
INSTANCES = {"tiny": 6, "usual": 6, "large": 1}
BUDGET_SECONDS = 1.5

# Each stage of a study ends with the last line that matches.
STAGES = {
    "starting Prefect, and reading": r"^wide: \d+ instance",
    "screening, planning and real checks": "^this will take",
    "searching": "^searching: 100%",
    "generating and checking": "^generating and checking: 100%",
    "loading": "^building and testing",
    "dbt": "^fitting the regressions",
    "regressions and prediction models": "^training the feasibility",
    "forests and publishing": "^writing the report",
    "report": "^$",
}


class Row(NamedTuple):
    what: str
    measure: Callable[[Inputs], Usage | None]
    most_seconds: float | None = None
    sizes: tuple[str, ...] = ("tiny", "usual")
    """Where that target holds."""


def rows(inputs: Callable[[str], Inputs]) -> Iterator[Row]:
    def models() -> Path:
        return studied(inputs("usual")).folder

    yield command("--help")._replace(most_seconds=0.3, sizes=tuple(SIZES))
    yield command("validate term/one.ectt one.sol")._replace(most_seconds=0.7)
    yield command("validate term/one.ectt one.sol --html week.html", "`validate --html`")
    yield Row("the first `solve`, which compiles", first_solve, 30, ("tiny",))
    for algorithm in ALGORITHMS:
        what = f"`solve --solver {algorithm.name} --seconds {BUDGET_SECONDS}`"
        yield Row(what, partial(solve, algorithm.name), BUDGET_SECONDS + 1.5)
    yield command("check term/one.ectt")
    yield command("generate --like term --count 1 --out generated")
    yield of_several(command("realism term --count 20 --seconds 0.2"))
    yield Row("`run`", lambda each: each.study[0].usage)
    yield from (Row(f"`run`: {name}", partial(stage, name)) for name in STAGES)
    yield from (Row(f"dbt: `{name}`", partial(dbt_nodes, rf"\.{name}$")) for name in dbt_models())
    yield Row("dbt: the seeds and data tests", partial(dbt_nodes, r"^(seed|test)\."))
    yield Row(
        "`predict`",
        lambda each: each.run("predict", "term/one.ectt", "--workspace", models()).usage,
    )
    yield on_warehouse("sql", "sql", "from marts.solver_performance")._replace(
        most_seconds=0.7, sizes=tuple(SIZES)
    )
    yield on_warehouse("status", "status")
    for name in ON_FILES:
        yield Row(f"`cbctt.{name}`", partial(call, name, models if name == "predict" else Path))
    for name in ON_THE_WAREHOUSE:
        what = f"`cbctt.{name}`" + ", with nothing new" * (name == "run_study")
        yield Row(what, partial(call_on_warehouse, name))
    importing = ["import", "one.sol", "--solver", "kept", "--study", "wide"]
    yield on_warehouse("import`, which is `cbctt.import_timetables", *importing)
    yield on_warehouse("report", "report")
    for export in (
        "csv plateaus -o plateaus.csv",
        "latex solver_performance",
        "graphml one --where sampler=ils_neutral",
        "timetables -o best",
    ):
        yield on_warehouse(f"export {export.split()[0]}", "export", *export.split())
    yield of_several(on_warehouse("export matilda", "export", "matilda"))
    yield on_warehouse("dbt test", "dbt", "test")
    yield on_warehouse("drop", "drop", "instance", "one")


def command(line: str, what: str | None = None) -> Row:
    return Row(what or f"`{line.split()[0]}`", lambda each: each.run(*line.split()).usage)


def of_several(row: Row) -> Row:
    """It needs more instances than the very large input has."""
    return row._replace(measure=lambda each: row.measure(each) if each.instances > 1 else None)


def studied(inputs: Inputs) -> Inputs:
    assert inputs.study
    return inputs


def on_warehouse(what: str, *arguments: str) -> Row:
    return Row(f"`{what}`", lambda each: studied(each).run(*arguments).usage)


def first_solve(inputs: Inputs) -> Usage | None:
    """Compiling is the same at any size."""
    if inputs.shape != TINY:
        return None
    cold = str(inputs.folder / "kernels")
    done = inputs.run("solve", "term/one.ectt", "--iterations", 1, NUMBA_CACHE_DIR=cold)
    if not any("compiling" in line for line, _ in done.laps):
        raise SystemExit("the first solve did not say that it was compiling")
    return done.usage


def solve(solver: str, inputs: Inputs) -> Usage:
    options = ["--solver", solver, "--seconds", BUDGET_SECONDS, "--json"]
    done = inputs.run("solve", "term/one.ectt", *options)
    result = json.loads(done.output)
    if result["cpu_seconds"] > 1.1 * BUDGET_SECONDS or not result["iterations"]:
        made = f"{result['iterations']} iterations in {result['cpu_seconds']:.2f} CPU seconds"
        print(f"MISSED: {solver} made {made} on {inputs.folder.name}", file=sys.stderr)
    return done.usage


def stage(name: str, inputs: Inputs) -> Usage | None:
    laps, start = inputs.study[0].laps, 0
    for each, last_line in STAGES.items():
        ends = [end for end, (line, _) in enumerate(laps, 1) if re.search(last_line, line)]
        end = max([start, *ends])
        if each == name:
            return total([usage for _, usage in laps[start:end]]) if end > start else None
        start = end
    raise KeyError(name)


def dbt_models() -> list[str]:
    layers = ("staging", "intermediate", "marts")
    paths = [path for layer in layers for path in sorted(PROJECT.glob(f"models/{layer}/[a-z]*"))]
    return [path.stem for path in paths if path.is_file()]


def dbt_nodes(pattern: str, inputs: Inputs) -> Usage:
    return Usage(sum(spent for node, spent in inputs.study[1].items() if re.search(pattern, node)))


def call(name: str, models: Callable[[], Path], inputs: Inputs) -> Usage:
    """The times are those of the call alone, and the memory is that of its process."""
    script = Path(__file__).resolve().with_name("wide_calls.py")
    done = measure([sys.executable, script, name, models()], inputs.folder)
    return Usage(*map(float, done.output.split()), done.usage.peak_bytes)


def call_on_warehouse(name: str, inputs: Inputs) -> Usage:
    """These start processes, so the whole script counts."""
    script = Path(__file__).resolve().with_name("wide_calls.py")
    return measure([sys.executable, script, name], studied(inputs).folder).usage


def cell(usage: Usage | None) -> str:
    if usage is None:
        return ""
    if usage.peak_bytes is None:
        return f"{usage.seconds:.2f}"
    return f"{usage.seconds:.2f} / {usage.cpu_seconds:.2f} / {usage.peak_bytes >> 20:,}"


def target(row: Row, usages: dict[str, Usage | None]) -> str:
    held = [usages[size] for size in row.sizes if size in usages]
    if row.most_seconds is None or not held:
        return ""
    where = "" if "large" in row.sizes or len(row.sizes) == 1 else ", tiny and usual"
    is_met = all(usage.seconds < row.most_seconds for usage in held)
    return f"{row.most_seconds:g} s{where}: {'met' if is_met else 'MISSED'}"


def show(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", default="", metavar="REGEX", help="the rows to measure")
    parser.add_argument("--sizes", nargs="+", choices=SIZES, default=list(SIZES))
    parser.add_argument("--scale", type=int, default=10, help="of the very large input")
    options = parser.parse_args()
    shapes = {"tiny": TINY, "usual": USUAL, "large": largest(options.scale)}
    with tempfile.TemporaryDirectory() as folder:

        @cache
        def inputs(size: str) -> Inputs:
            return Inputs(Path(folder, size), shapes[size], INSTANCES[size], options.seed)

        # Only the first `solve` is to compile.
        inputs("tiny").run("check", "term")
        for solver in ("anneal", "hls"):
            inputs("tiny").run("solve", "term/one.ectt", "--solver", solver, "--iterations", 1)

        chosen = [inputs(size) for size in options.sizes]
        show("Seconds / CPU seconds / peak MiB", *map(SIZES.get, options.sizes), "Target")
        show(*["---"] * (len(chosen) + 2))
        counts = (" / ".join(f"{count:,}" for count in each.shape[:4]) for each in chosen)
        show("*courses / lectures / rooms / curricula*", *counts, "")
        counts = (f"{each.instances} / {each.plateaus:,}" for each in chosen)
        show("*the study's instances / imported plateaus*", *counts, "")
        for row in rows(inputs):
            if re.search(options.only, row.what):
                usages = {size: row.measure(inputs(size)) for size in options.sizes}
                show(row.what, *map(cell, usages.values()), target(row, usages))


if __name__ == "__main__":
    main()
