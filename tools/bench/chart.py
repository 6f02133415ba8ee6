"""The README's chart: each engine's time for a fixed shape, as a multiple of Skiff's."""

from pathlib import Path
from statistics import median

from matplotlib import rc_context
from matplotlib.figure import Figure

from bench.engines import SKIFF
from bench.report import ENGINES, Results

COLOURS = ["#0b62d6", "#e69f00", "#009e73", "#999999"]
LONGEST_BAR = 4


def draw(results: Results[list[float]], path: Path) -> None:
    threads = min(threads for _, threads in results)
    models = {model: by_engine for (model, n), by_engine in results.items() if n == threads}
    figure = Figure(figsize=(8, 1 + 0.6 * len(models)), layout="constrained")
    axes = figure.subplots()
    for place, (engine, colour) in enumerate(zip(ENGINES, COLOURS, strict=True)):
        times = [
            (row, median(by_engine[engine]), median(by_engine[SKIFF]))
            for row, by_engine in enumerate(models.values())
            if engine in by_engine
        ]
        bars = axes.barh(
            [row + 0.21 * (place - 1.5) for row, _, _ in times],
            [min(own / ours, LONGEST_BAR) for _, own, ours in times],
            height=0.19,
            color=colour,
            label=engine,
        )
        axes.bar_label(bars, [f"{1e3 * own:.1f} ms" for _, own, _ in times], padding=3, size=7)
    axes.set_yticks(range(len(models)), list(models))
    axes.set_ylim(len(models) - 0.5, -0.5)
    axes.set_xlim(0, LONGEST_BAR + 0.5)
    axes.set_xlabel(f"Time as a multiple of Skiff's, cut off at {LONGEST_BAR}. Threads: {threads}")
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside upper center", ncols=len(ENGINES), frameon=False)
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "skiff"}):
        figure.savefig(path, metadata={"Creator": None, "Date": None})
