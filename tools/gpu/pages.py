"""Checks and times OCR on the pack's pages."""

import json
import os
from collections import Counter
from pathlib import Path

from commands import (
    DETECTOR,
    PACK,
    RECOGNIZER,
    CheckError,
    output_of,
    print_heading,
    print_row,
    skiff,
)

PAGES = sorted((PACK / "pages").glob("*.png"))


def missed_words(page: Path, lines: list[str]) -> int:
    """How many of the words that were drawn are not among those read, in any order."""
    drawn = Counter(page.with_suffix(".txt").read_text("utf-8").split())
    return (drawn - Counter(" ".join(lines).split())).total()


def lines_on(*flags: str) -> list[list[str]]:
    printed = skiff("ocr", *PAGES, f"--det={DETECTOR}", f"--rec={RECOGNIZER}", *flags, "--json")
    return [[line["text"] for line in json.loads(row)["lines"]] for row in printed.splitlines()]


def check(device: str) -> str:
    """The card may miss at most one word in a thousand more than the CPU does."""
    on_cpu = lines_on()
    words = sum(missed_words(page, []) for page in PAGES)
    missed_on_cpu = sum(map(missed_words, PAGES, on_cpu))
    report = f"{len(PAGES)} pages of {words} words: the CPU misses {missed_on_cpu}"
    for precision in ("automatic", "float32"):
        read = lines_on(f"--device={device}", f"--precision={precision}")
        missed = sum(map(missed_words, PAGES, read))
        others = [list(Counter(a) - Counter(b)) for a, b in zip(read, on_cpu, strict=True)]
        report += (
            f"\n  with {precision} precision, {device} misses {missed}, "
            f"and {sum(map(len, others))} of its {sum(map(len, read))} lines are not the CPU's"
        )
        if missed > missed_on_cpu + words / 1000:
            raise CheckError(f"{report}: {others}")
    return report


def measure(device: str) -> None:
    full = [page for page in PAGES if page.name.startswith("fifty_lines")]
    cores = len(os.sched_getaffinity(0))
    counts = ["launches", "kernels", "waits", "uploaded_bytes", "downloaded_bytes"]
    print_heading("Pages", "Precision", "Callers", "Pages a second", "At first", "MB held", *counts)
    for name, pages, precision, callers in [
        ("fifty lines", full, "automatic", 1),
        ("all", PAGES, "automatic", 1),
        ("all", PAGES, "automatic", cores),
        ("all", PAGES, "float32", cores),
    ]:
        settings = [DETECTOR, RECOGNIZER, device, precision, callers, 3 + callers]
        report = json.loads(output_of(PACK / "bin/read_pages", *settings, *pages))
        rates = [f"{report[when]['pages_per_second']:.1f}" for when in ("warm", "first")]
        asked = [f"{report['warm'][count]:.0f} ({report['first'][count]:.0f})" for count in counts]
        print_row(name, precision, callers, *rates, report["held_bytes"] >> 20, *asked)
