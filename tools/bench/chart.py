"""The README's chart: each engine's time for a fixed shape, as a multiple of Skiff's."""

from pathlib import Path
from statistics import median

from matplotlib import rc_context
from matplotlib.figure import Figure

from bench.engines import SKIFF
from bench.race import FixedResult
from bench.report import Results, engines_in

COLOURS = ["#0b62d6", "#56b4e9", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#999999"]
LONGEST_BAR = 4


def draw(results: Results[FixedResult], path: Path) -> None:
    engines = engines_in(results)[: len(COLOURS)]
    step = 0.88 / len(engines)
    threads = min(threads for _, threads in results)
    models = {model: by_engine for (model, n), by_engine in results.items() if n == threads}
    figure = Figure(figsize=(8, 1 + 0.13 * len(engines) * len(models)), layout="constrained")
    axes = figure.subplots()
    for place, (engine, colour) in enumerate(zip(engines, COLOURS, strict=False)):
        times = [
            (row, median(by_engine[engine].seconds), median(by_engine[SKIFF].seconds))
            for row, by_engine in enumerate(models.values())
            if engine in by_engine
        ]
        bars = axes.barh(
            [row + step * (place + 0.5) - 0.44 for row, _, _ in times],
            [min(own / ours, LONGEST_BAR) for _, own, ours in times],
            height=0.9 * step,
            color=colour,
            label=engine,
        )
        axes.bar_label(bars, [f"{1e3 * own:.1f} ms" for _, own, _ in times], padding=3, size=7)
    axes.set_yticks(range(len(models)), list(models))
    axes.set_ylim(len(models) - 0.5, -0.5)
    axes.set_xlim(0, LONGEST_BAR + 0.5)
    axes.set_xlabel(f"Time as a multiple of Skiff's, cut off at {LONGEST_BAR}. Threads: {threads}")
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside upper center", ncols=4, frameon=False)
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "skiff"}):
        figure.savefig(path, metadata={"Creator": None, "Date": None})
