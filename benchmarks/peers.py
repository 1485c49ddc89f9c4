"""`anneal` beside other people's solvers at equal time, as a study with outside solvers.

    uv run python benchmarks/peers.py COMPETITION_FOLDER --seconds 10 --peer NAME COMMAND ...

docs/comparing.md describes a command. Each solver gets one core and the same seeds.
"""

import argparse
import json
import tempfile
from pathlib import Path

from cbctt import run_study
from cbctt.report.text_table import table_lines
from cbctt.warehouse.query import query
from cbctt.warehouse.workspace import Workspace

MEANS = """
    select
        solver,
        avg(cost) as mean_cost,
        mean_cost / min(mean_cost) over () as ratio,
        avg(is_feasible::int) as feasible,
        avg(cpu_seconds) as cpu_seconds,
        avg(wall_seconds) as wall_seconds
    from marts.solver_runs
    where study = 'peers'
    group by solver
    order by mean_cost
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seconds", type=int, required=True)
    parser.add_argument("--runs", type=int, default=1)
    parser.add_argument("--workers", type=int, default=1)
    parser.add_argument("--workspace", type=Path, help="keep the runs here")
    parser.add_argument("--peer", nargs=2, action="append", default=[], metavar=("NAME", "COMMAND"))
    arguments = parser.parse_args()
    peers = dict(arguments.peer)
    lines = [
        'exclude = ["comp11", "comp15"]',
        "seed = 1",
        f"solving.solvers = {json.dumps(['anneal', *peers])}",
        f"solving.runs = {arguments.runs}",
        f"solving.seconds = {arguments.seconds}",
        *(f"solvers.{json.dumps(name)}.command = {json.dumps(peers[name])}" for name in peers),
    ]
    with tempfile.TemporaryDirectory() as folder:
        (study := Path(folder, "peers.toml")).write_text("\n".join(lines))
        root = arguments.workspace or Path(folder)
        run_study(study, instances=[arguments.folder], workspace=root, workers=arguments.workers)
        for sql in (MEANS, "from results.comparison_tests where study = 'peers'"):
            print(*table_lines(*query(Workspace(root), sql)), "", sep="\n")


if __name__ == "__main__":
    main()
