"""Times Skiff against OpenVINO on models of $SKIFF_MODEL_ZOO. A ratio under 1 is Skiff's win."""

import argparse
import sys
from contextlib import closing

from bench import report
from bench.race import Race
from bench.workloads import DEFAULT_MODELS, WORKLOADS
from harness.arrays import Array, load_inputs
from harness.engine import Engine, EngineError, skiff
from harness.oracle import Oracle
from harness.zoo import Zoo, synthetic_images, tiled_to

ENGINES = [skiff(), Engine("OpenVINO", [sys.executable, "-m", "bench.openvino_peer"])]


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="tools/dev bench",
        description=__doc__,
        formatter_class=argparse.ArgumentDefaultsHelpFormatter,
    )
    add = parser.add_argument
    add(
        "--models",
        nargs="+",
        choices=WORKLOADS,
        default=DEFAULT_MODELS,
        metavar="MODEL",
        help="any of %(choices)s",
    )
    add("--threads", nargs="+", type=positive, default=[1, 2], help="thread counts to try")
    add("--rounds", type=positive, default=5, help="turns that each engine takes")
    add("--runs", type=positive, default=15, help="timed runs in a turn")
    return parser.parse_args()


def inputs_for(name: str, zoo: Zoo) -> dict[str, Array]:
    workload = WORKLOADS[name]
    if workload.sample is None:
        return {workload.input_name: synthetic_images(workload.shape, seed=0)}
    photos = load_inputs(zoo.sample(name, workload.sample) / "inputs")
    return {workload.input_name: tiled_to(workload.shape, photos[workload.input_name])}


def main() -> None:
    arguments = parse_arguments()
    zoo = Zoo.from_environment() or sys.exit("SKIFF_MODEL_ZOO must name the folder of models")
    with closing(Oracle()) as oracle:
        models = {name: zoo.model(name, oracle) for name in arguments.models}

    print(report.header(ENGINES), flush=True)
    for name, model in models.items():
        for threads in arguments.threads:
            race = Race(ENGINES, model, inputs_for(name, zoo), threads)
            try:
                race.check_outputs()
                times = race.time(arguments.rounds, arguments.runs)
            except (AssertionError, EngineError) as error:
                sys.exit(f"{name} with --threads {threads}: {error}")
            print(report.row(name, race, times), flush=True)


if __name__ == "__main__":
    main()
