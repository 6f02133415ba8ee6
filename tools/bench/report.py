"""The results as Markdown tables. A lead is the fastest peer's time over Skiff's."""

import math
from collections.abc import Iterable, Mapping, Sequence
from statistics import geometric_mean, median, quantiles

from bench.engines import EXTRAS, FAST, PEERS, SKIFF
from bench.race import FixedResult, StartResult, StreamResult
from bench.workloads import WORKLOADS

# By model and threads, and then by engine.
type Results[T] = Mapping[tuple[str, int], Mapping[str, T]]
# By engine, the time of each turn.
type Turns = Mapping[str, Sequence[float]]


def table(titles: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = ["| Model | " + " | ".join(titles) + " |", "|---|" + "---:|" * len(titles)]
    return "\n".join(lines + [f"| `{model}` | {' | '.join(cells)} |" for model, *cells in rows])


def engines_in[T](results: Results[T]) -> list[str]:
    raced = {engine for by_engine in results.values() for engine in by_engine}
    return [engine for engine in (SKIFF, FAST, *PEERS, *EXTRAS) if engine in raced]


def _fastest_peer(turns: Turns) -> str | None:
    return min(turns.keys() & PEERS, key=lambda name: median(turns[name]), default=None)


def _ratios(turns: Turns, above: str | None, below: str) -> list[float]:
    if above is None or above not in turns or below not in turns:
        return []
    return [one / other for one, other in zip(turns[above], turns[below], strict=True)]


def _with_quartiles(ratios: Sequence[float]) -> str:
    if not ratios:
        return ""
    low, middle, high = quantiles(ratios, method="inclusive")
    return f"{middle:.2f} ({low:.2f} to {high:.2f})"


def _leads(turns: Turns, engines: Sequence[str]) -> dict[str, list[float]]:
    """By the title of its column, the ratio in each turn."""
    peer = _fastest_peer(turns)
    leads = {"Lead": _ratios(turns, peer, SKIFF), "Lead, fast": _ratios(turns, peer, FAST)}
    for extra in (name for name in EXTRAS if name in engines):
        ours = FAST if extra.startswith("OpenVINO") else SKIFF
        leads[f"{extra} / {ours}"] = _ratios(turns, extra, ours)
    return leads


def _times(results: Results[Sequence[float]], more: Mapping[str, Sequence[str]]) -> str:
    """The median times, the leads, the columns of `more`, and the leads' geometric means."""
    engines = engines_in(results)
    leads = {race: _leads(turns, engines) for race, turns in results.items()}
    titles = [x for x in next(iter(leads.values())) if any(row[x] for row in leads.values())]
    rows = [
        [model, str(threads)]
        + [f"{1e3 * median(turns[name]):.1f}" if name in turns else "" for name in engines]
        + [_with_quartiles(leads[model, threads][title]) for title in titles]
        + [column[row] for column in more.values()]
        for row, ((model, threads), turns) in enumerate(results.items())
    ]
    means = [
        f"{title}, on {threads}: {geometric_mean(medians):.2f}"
        for title in titles
        for threads in sorted({threads for _, threads in results})
        if (
            medians := [
                median(x[title]) for (_, n), x in leads.items() if n == threads and x[title]
            ]
        )
    ]
    text = table(["Threads", *engines, *titles, *more], rows)
    return f"{text}\n\nTimes are in ms. The geometric means, by threads: {'; '.join(means)}."


def fixed(results: Results[FixedResult], flops: Mapping[str, int], peak: float) -> str:
    seconds = {race: {name: x.seconds for name, x in row.items()} for race, row in results.items()}
    shares = [
        f"{flops[model] / median(turns[SKIFF]) / (peak * threads):.0%}"
        for (model, threads), turns in seconds.items()
    ]
    others = engines_in(results)[1:]
    errors = {
        model: [model, *(f"{row[name].error:.0e}" if name in row else "" for name in others)]
        for (model, _), row in results.items()
    }
    times = _times(seconds, {"Of peak": shares})
    return f"{times}\n\nThe distances from Skiff's float32:\n\n{table(others, errors.values())}"


def _within_the_largest(model: str, result: StreamResult) -> float:
    """New over repeated, for the shapes that are no larger than one before them."""
    sizes = [math.prod(shape) for shape in (WORKLOADS[model].shape, *WORKLOADS[model].stream)]
    kept = [i for i, size in enumerate(sizes[1:]) if size <= max(sizes[: i + 1])]
    return sum(result.fresh[i] for i in kept) / sum(result.repeated[i] for i in kept)


def stream(results: Results[StreamResult]) -> str:
    seconds = {race: {name: x.fresh for name, x in row.items()} for race, row in results.items()}
    ours = [(model, row[SKIFF]) for (model, _), row in results.items()]
    more = {
        "New / repeated": [f"{sum(x.fresh) / sum(x.repeated):.2f}" for _, x in ours],
        "If not larger": [f"{_within_the_largest(model, x):.2f}" for model, x in ours],
    }
    return _times(seconds, more)


def start(results: Results[StartResult]) -> str:
    engines = engines_in(results)

    def cell(result: StartResult | None) -> str:
        return f"{1e3 * result.first_result:.0f} / {result.peak_bytes / 1e6:.0f}" if result else ""

    rows = [[model, *(cell(row.get(x)) for x in engines)] for (model, _), row in results.items()]
    return f"{table(engines, rows)}\n\nEach cell is the ms to the first result / the peak MB."
