"""Times `skiff ocr` against RapidOCR, from files to text, each with its default settings."""

import argparse
import tempfile
import time
from pathlib import Path
from statistics import median

from harness import ocr_models, pages
from harness.rapid_ocr import ENGINES, RapidOcr


def seconds_for(images: list[Path], peer: tuple[str, int] | None) -> float:
    """Skiff's time includes starting and loading. RapidOCR's begins after its first run."""
    if peer is None:
        start = time.perf_counter()
        ocr_models.read(images, *ocr_models.MODELS, f"--cls={ocr_models.CLASSIFIER}")
    else:
        pipeline = RapidOcr(*peer)
        pipeline.read(images[0])
        start = time.perf_counter()
        for image in images[1:]:
            pipeline.read(image)
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(prog="tools/dev bench-ocr", description=__doc__)
    parser.add_argument("--pages", type=int, default=20)
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    peers = [(engine, batch) for engine in ENGINES for batch in (1, 6)]
    times: dict[tuple[str, int] | None, list[float]] = {who: [] for who in [None, *peers]}
    with tempfile.TemporaryDirectory() as folder:
        images = pages.write_pages(Path(folder), range(arguments.pages + 1), [pages.note])
        for number in range(arguments.rounds):
            for who in list(times)[:: -1 if number % 2 else 1]:
                times[who].append(seconds_for(images if who else images[1:], who))
    print("| Pipeline | ms for a page | Over Skiff's |\n|---|---:|---:|")
    for who, seconds in times.items():
        name = f"RapidOCR on {who[0]}, batches of {who[1]}" if who else "Skiff"
        ratios = [own / ours for own, ours in zip(seconds, times[None], strict=True)]
        spread = f"{median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})" if who else ""
        print(f"| {name} | {1e3 * median(seconds) / arguments.pages:.0f} | {spread} |")


if __name__ == "__main__":
    main()
