"""Draws docs/cost-against-time.svg from the table of that name in docs/performance.md.

uv run --with matplotlib python benchmarks/anneal_plot.py
"""

from pathlib import Path

import matplotlib.pyplot as plt

DOCS = Path(__file__).resolve().parents[1] / "docs"
STYLES = ["o-", "s--", "^--", "D", "v", ":"]


def main() -> None:
    text = (DOCS / "performance.md").read_text(encoding="utf-8")
    table = text[text.index("| Mean cost |") :].split("\n\n")[0].splitlines()
    header, _, *rows = ([cell.strip(" *`") for cell in line.split("|")[1:-1]] for line in table)
    seconds = [float(cell.removesuffix(" s")) for cell in header[1:]]
    plt.style.use("tableau-colorblind10")
    figure, axes = plt.subplots(figsize=(7.5, 4), layout="constrained")
    for (name, *costs), style in zip(rows, STYLES, strict=True):
        points = [(time, float(cost)) for time, cost in zip(seconds, costs, strict=True) if cost]
        axes.plot(*zip(*points, strict=True), style, label=name)
    axes.set(xscale="log", xlabel="Time on one core (s)", ylabel="Mean cost over 19 instances")
    axes.set_xticks(seconds, header[1:])
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside right upper", frameon=False)
    figure.savefig(DOCS / "cost-against-time.svg", metadata={"Date": None})


if __name__ == "__main__":
    main()
