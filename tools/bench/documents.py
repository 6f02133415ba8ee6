"""Scores and times `skiff ocr` against Tesseract, and a long file against a short one."""

import argparse
import json
import os
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from pathlib import Path
from statistics import mean, median

import pikepdf
from PIL import Image
from reportlab.pdfgen.canvas import Canvas

from harness import layouts, pages
from harness.document_scores import Record, character_errors, table_scores, tables_of, text_of
from harness.engine import skiff
from harness.ocr_models import DEFAULT_MODELS
from harness.wording import WORDS

CORES = len(os.sched_getaffinity(0))


def read_with_skiff(images: list[Path], *flags: str) -> list[Record]:
    printed = skiff().call("ocr", *map(str, images), *flags, "--json")
    return list(map(json.loads, printed.splitlines()))


def read_with_tesseract(images: list[Path]) -> list[str]:
    """A process on each core, which loads its model once. Tesseract's own threads are slower."""

    def read_share(core: int) -> list[str]:
        names = "".join(f"{image}\n" for image in images[core::CORES])
        environment = os.environ | {"OMP_THREAD_LIMIT": "1"}
        result = subprocess.run(
            ["tesseract", "-", "-"],
            input=names,
            env=environment,
            capture_output=True,
            text=True,
            check=True,
        )
        return result.stdout.split("\f")

    with ThreadPoolExecutor(CORES) as pool:
        shares = list(pool.map(read_share, range(CORES)))
    return [shares[number % CORES][number // CORES] for number in range(len(images))]


def errors_of(texts: list[str], truths: list[str]) -> str:
    """In reading order; and in the words, wherever they stand, which spares a wrong order."""
    counts = list(map(character_errors, texts, truths))
    wanted = [Counter(truth.replace("•", " ").split()) for truth in truths]
    missed = sum(
        (own - Counter(text.split())).total() for own, text in zip(wanted, texts, strict=True)
    )
    words = sum(own.total() for own in wanted)
    errors, length = map(sum, zip(*counts, strict=True))
    return f"{errors / length:.2%} | {missed / words:.2%}"


def race(images: list[Path], truths: list[str], rounds: int) -> list[Record]:
    records: list[Record] = []

    def ours(images: list[Path]) -> list[str]:
        records[:] = read_with_skiff(images, *DEFAULT_MODELS)
        return list(map(text_of, records))

    readers: dict[str, Callable[[list[Path]], list[str]]] = {
        "Skiff": ours,
        "Tesseract": read_with_tesseract,
    }
    speeds: dict[str, list[float]] = {name: [] for name in readers}
    texts = {}
    for number in range(rounds):
        for name in list(readers)[:: -1 if number % 2 else 1]:
            start = time.perf_counter()
            texts[name] = readers[name](images)
            speeds[name].append(len(images) / (time.perf_counter() - start))
    print(f"\n| {len(images)} pages | Character errors | Words missed | Pages a second |")
    print("|---|---:|---:|---:|")
    for name, own in speeds.items():
        speed = f"{median(own):.2f} ({min(own):.2f} to {max(own):.2f})"
        print(f"| {name} | {errors_of(texts[name], truths)} | {speed} |", flush=True)
    return records


def compare(folder: Path, seeds: range, rounds: int) -> None:
    with ProcessPoolExecutor(CORES) as pool:
        drawn = list(pool.map(partial(layouts.write_page, folder), seeds))
    true = sum(len(page.tables) for page in drawn)
    records = race([page.path for page in drawn], [page.text for page in drawn], rounds)
    pairs = zip(records, drawn, strict=True)
    scores = [one for got, page in pairs for one in table_scores(tables_of(got), page.tables)]
    print(f"TEDS {mean(scores):.3f}, {true} true tables and {len(scores) - true} false")


def compare_on_scans(folder: Path, rounds: int) -> None:
    images = [path for path in sorted(folder.iterdir()) if path.suffix != ".txt"]
    race(images, [path.with_suffix(".txt").read_text(errors="replace") for path in images], rounds)


def measure_long_files(folder: Path) -> None:
    print("\n| File | Pages | Seconds | Peak MB |\n|---|---:|---:|---:|")
    words = WORDS.split()
    for name in ("long.tif", "long.pdf"):
        for count in (50, 500):
            images = [Image.new("L", (1240, 1754), "white") for _ in range(count)]
            for number, image in enumerate(images):
                image.paste(
                    pages.draw(
                        [f"{words[(number + row) % len(words)]} {number}" for row in range(4)]
                    ).image,
                    (99, 99),
                )
            images[0].save(
                folder / name, save_all=True, append_images=images[1:], compression="tiff_lzw"
            )
            del images
            # A child that this process forked would start with its peak.
            command = [
                "time",
                "-f",
                "%e %M",
                *skiff().command,
                "ocr",
                *DEFAULT_MODELS,
                str(folder / name),
                "-o",
                str(folder / "out.pdf"),
            ]
            seconds, kilobytes = subprocess.run(
                command, capture_output=True, text=True, check=True
            ).stderr.split()[-2:]
            print(f"| {name} | {count} | {seconds} | {int(kilobytes) / 1024:.0f} |", flush=True)


def measure_a_part_of_long_files(folder: Path) -> None:
    """Each page of these has the same parent, and one list of what all of them draw."""
    print("\n| Pages in the PDF | Seconds for the first 500 |\n|---:|---:|")
    for count in (2_000, 20_000):
        canvas = Canvas(str(path := folder / "shared.pdf"), (100, 30))
        for number in range(count):
            canvas.drawString(9, 9, f"P{number}")
            canvas.showPage()
        canvas.save()
        with pikepdf.open(path) as pdf:
            kids = list(pdf.Root.Pages.Kids)
            shared = pdf.make_indirect(kids[0].Resources)
            shared.ExtGState = {f"/State{number}": {} for number in range(count)}
            for page in kids:
                page.Resources = shared
            pdf.save(path := folder / "long.pdf")
        start = time.perf_counter()
        skiff().call(
            "ocr", *DEFAULT_MODELS, str(path), "--pages=1-500", "-o", str(folder / "out.pdf")
        )
        print(f"| {count} | {time.perf_counter() - start:.1f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="tools/dev bench-documents", description=__doc__)
    parser.add_argument("--pages", type=int, default=300)
    parser.add_argument("--first-seed", type=int, default=9000)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--scans", type=Path, help="only the images here, each with its NAME.txt")
    parser.add_argument("--long", action="store_true", help="only long files")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if arguments.long:
            measure_long_files(Path(folder))
            measure_a_part_of_long_files(Path(folder))
        elif arguments.scans:
            compare_on_scans(arguments.scans, arguments.rounds)
        else:
            seeds = range(arguments.first_seed, arguments.first_seed + arguments.pages)
            compare(Path(folder), seeds, arguments.rounds)


if __name__ == "__main__":
    main()
