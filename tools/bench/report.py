"""The results as Markdown tables. A speed-up is the fastest peer's time over Skiff's."""

import math
from collections.abc import Iterable, Mapping, Sequence
from statistics import geometric_mean, median, quantiles

from bench.engines import PEERS, SKIFF
from bench.race import StartResult, StreamResult
from bench.workloads import WORKLOADS

# By model and threads, and then by engine.
type Results[T] = Mapping[tuple[str, int], Mapping[str, T]]

ENGINES = [SKIFF, *PEERS]


def table(titles: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = ["| Model | " + " | ".join(titles) + " |", "|---|" + "---:|" * len(titles)]
    return "\n".join(lines + [f"| `{model}` | {' | '.join(cells)} |" for model, *cells in rows])


def _cells(values: Mapping[str, float], scale: float, digits: int) -> list[str]:
    return [f"{scale * values[name]:.{digits}f}" if name in values else "" for name in ENGINES]


def _fastest_peer(seconds: Mapping[str, float]) -> str:
    return min((name for name in seconds if name != SKIFF), key=seconds.__getitem__)


def _ratios(theirs: Sequence[float], ours: Sequence[float]) -> list[float]:
    return [their / our for their, our in zip(theirs, ours, strict=True)]


def _spread(ratios: Sequence[float]) -> str:
    low, _, high = quantiles(ratios, method="inclusive")
    return f"({low:.2f} to {high:.2f})"


def _means(speed_ups: Mapping[tuple[str, int], float]) -> str:
    means = (
        f"{geometric_mean(x for (_, n), x in speed_ups.items() if n == threads):.2f} at {threads}"
        for threads in sorted({threads for _, threads in speed_ups})
    )
    return f"\n\nThe geometric mean of the speed-ups, by threads: {', '.join(means)}."


def fixed(results: Results[list[float]], flops: Mapping[str, int], peak: float) -> str:
    rows, speed_ups = [], {}
    for (model, threads), by_engine in results.items():
        seconds = {name: median(rounds) for name, rounds in by_engine.items()}
        ratios = _ratios(by_engine[_fastest_peer(seconds)], by_engine[SKIFF])
        speed_ups[model, threads] = median(ratios)
        share = flops[model] / seconds[SKIFF] / (peak * threads)
        speed_up = f"{median(ratios):.2f} {_spread(ratios)}"
        rows.append([model, str(threads), *_cells(seconds, 1e3, 1), speed_up, f"{share:.0%}"])
    titles = ["Threads", *(f"{name}, ms" for name in ENGINES), "Speed-up", "Of peak"]
    return table(titles, rows) + _means(speed_ups)


def _within_the_largest(model: str, result: StreamResult) -> float:
    """New over repeated, for the shapes that are no larger than one before them."""
    sizes = [math.prod(shape) for shape in (WORKLOADS[model].shape, *WORKLOADS[model].stream)]
    kept = [i for i, size in enumerate(sizes[1:]) if size <= max(sizes[: i + 1])]
    return sum(result.fresh[i] for i in kept) / sum(result.repeated[i] for i in kept)


def stream(results: Results[StreamResult]) -> str:
    rows, speed_ups = [], {}
    for (model, threads), by_engine in results.items():
        seconds = {name: sum(x.fresh) / len(x.fresh) for name, x in by_engine.items()}
        ours, peer = by_engine[SKIFF], _fastest_peer(seconds)
        speed_ups[model, threads] = speed_up = seconds[peer] / seconds[SKIFF]
        cells = [
            f"{speed_up:.2f} {_spread(_ratios(by_engine[peer].fresh, ours.fresh))}",
            f"{sum(ours.fresh) / sum(ours.repeated):.2f}",
            f"{_within_the_largest(model, ours):.2f}",
        ]
        rows.append([model, str(threads), *_cells(seconds, 1e3, 1), *cells])
    titles = [
        "Threads",
        *(f"{name}, ms" for name in ENGINES),
        "Speed-up",
        "New / repeated",
        "If not larger",
    ]
    return table(titles, rows) + _means(speed_ups)


def start(results: Results[StartResult]) -> str:
    """Each share is of the best peer's figure."""
    rows = []
    for (model, _), by_engine in results.items():
        cells = []
        for field, scale in (("first_result", 1e3), ("peak_bytes", 1e-6)):
            values = {name: getattr(result, field) for name, result in by_engine.items()}
            share = values[SKIFF] / values[_fastest_peer(values)]
            cells += [" / ".join(cell or "-" for cell in _cells(values, scale, 0)), f"{share:.2f}"]
        rows.append([model, *cells])
    titles = ["First result, ms", "Share", "Peak memory, MB", "Share"]
    return table(titles, rows) + f"\n\nThe engines are {' / '.join(ENGINES)}."
