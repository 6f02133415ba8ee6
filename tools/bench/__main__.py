"""Times Skiff against its peers."""

import argparse
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from bench import chart, flops, report
from bench.engines import EXTRAS, FAST, PEERS, tool
from bench.race import Race
from bench.workloads import WORKLOADS
from harness.engine import EngineError
from harness.oracle import Oracle

MEASURES = ["fixed", "start", "changing", "scaling"]


def at_least(least: int, text: str) -> int:
    if not text.isdecimal() or int(text) < least:
        raise argparse.ArgumentTypeError(f"{text} is not a whole number from {least} on")
    return int(text)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="tools/dev bench", description=__doc__)
    add = parser.add_argument
    for flag, choices in (("--models", [*WORKLOADS]), ("--measure", MEASURES)):
        add(flag, nargs="+", choices=choices, default=choices, metavar="NAME", help="%(choices)s")
    usual = [FAST, *PEERS]
    add(
        "--peers",
        nargs="+",
        choices=usual + EXTRAS,
        default=usual,
        metavar="NAME",
        help="%(choices)s",
    )
    add("--threads", nargs="+", type=lambda text: at_least(1, text), default=[1, 2])
    add("--rounds", type=lambda text: at_least(2, text), default=7, help="each engine's turns")
    add("--chart", type=Path, metavar="FILE.svg", help="where to draw the fixed shapes' times")
    return parser.parse_args()


def announced(races: Sequence[Race]) -> Iterator[Race]:
    for race in races:
        print(f"Timing {race.name} with --threads {race.threads}", file=sys.stderr, flush=True)
        yield race


def count_flops(race: Race) -> int:
    with race.samples([race.workload.shape]) as (sample,):
        return flops.count(race.model, sample)


def measure_fixed(races: Sequence[Race], rounds: int, chart_file: Path | None) -> None:
    peak = float(subprocess.check_output(tool("bench_fma_peak")))
    results = {(race.name, race.threads): race.fixed(rounds) for race in announced(races)}
    counts = {name: count_flops(race) for name, race in {r.name: r for r in races}.items()}
    print(f"\nOne core's peak is {peak:.0f} GFLOP/s.\n")
    print(report.fixed(results, counts, 1e9 * peak), flush=True)
    if chart_file:
        chart.draw(results, chart_file)


def with_most_threads(races: Sequence[Race]) -> list[Race]:
    return list({race.name: race for race in sorted(races, key=lambda x: x.threads)}.values())


def measure_start(races: Sequence[Race]) -> None:
    results = {(x.name, x.threads): x.start(rounds=3) for x in announced(with_most_threads(races))}
    print("", report.start(results), sep="\n", flush=True)


def measure_changing(races: Sequence[Race]) -> None:
    if varying := [race for race in races if race.workload.stream]:
        results = {(race.name, race.threads): race.stream() for race in announced(varying)}
        print("", report.stream(results), sep="\n", flush=True)


def measure_scaling(races: Sequence[Race]) -> None:
    """Skiff's time for each input element of a larger shape, over that of the usual one."""
    rows = []
    for race in announced([replace(race, rivals=[]) for race in with_most_threads(races)]):
        batch = (16, *race.workload.shape[1:])
        cells = [f"{race.growth(x):.2f}" if x else "" for x in (race.workload.tenfold, batch)]
        rows.append([race.name, *cells])
    print("", report.table(["Ten times the area", "Batch 16"], rows), sep="\n")


def main() -> None:
    arguments = parse_arguments()
    with closing(Oracle()) as oracle:
        models = {name: WORKLOADS[name].model(oracle) for name in arguments.models}
    races = [
        Race(name, WORKLOADS[name], model, threads, arguments.peers)
        for name, model in models.items()
        for threads in arguments.threads
    ]
    try:
        if "fixed" in arguments.measure:
            measure_fixed(races, arguments.rounds, arguments.chart)
        if "start" in arguments.measure:
            measure_start(races)
        if "changing" in arguments.measure:
            measure_changing(races)
        if "scaling" in arguments.measure:
            measure_scaling(races)
    except EngineError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
