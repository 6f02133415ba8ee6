"""The results as a Markdown table, which is printed a row at a time."""

from collections.abc import Sequence
from statistics import median

from bench.race import Race
from harness.engine import Engine


def _line(model: str, *cells: str) -> str:
    return "| " + " | ".join([model.ljust(24), *(cell.rjust(16) for cell in cells)]) + " |"


def header(engines: Sequence[Engine]) -> str:
    ours, *peers = (engine.name for engine in engines)
    titles = ["Input", "Threads", f"{ours}, ms"]
    for peer in peers:
        titles += [f"{peer}, ms", f"{ours} / {peer}"]
    return "\n".join([_line("Model", *titles), _line("-" * 24, *["-" * 15 + ":"] * len(titles))])


def row(model: str, race: Race, times: Sequence[Sequence[float]]) -> str:
    """Each ratio is taken within a round. The cell has their median, then their range."""
    ours, *peers = times
    shapes = ", ".join("x".join(map(str, array.shape)) for array in race.inputs.values())
    cells = [shapes, str(race.threads), f"{median(ours):.1f}"]
    for theirs in peers:
        ratios = [our / their for our, their in zip(ours, theirs, strict=True)]
        spread = f"{min(ratios):.2f}-{max(ratios):.2f}"
        cells += [f"{median(theirs):.1f}", f"{median(ratios):.2f} ({spread})"]
    return _line(model, *cells)
