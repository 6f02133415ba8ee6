"""Serves jobs: a line of JSON in, and a line out that is null or the error's text."""

import json
import os
import sys
import traceback
from collections.abc import Callable
from pathlib import Path

from harness.catalog import load_family
from harness.gains import Gains
from harness.in_paddle.combining import export_and_run
from harness.in_paddle.custom_op import run_with_custom_op
from harness.in_paddle.export import export
from harness.in_paddle.gradients import export_with_gradients
from harness.in_paddle.layers import export_architecture
from harness.in_paddle.layouts import export_layout
from harness.in_paddle.predictor import predict
from harness.in_paddle.probes import add_probes
from harness.in_paddle.published import run_published
from harness.in_paddle.seeding import seed_weights
from harness.in_paddle.text_encoder import export_text_encoder

JOBS: dict[str, Callable[..., None]] = {
    "export": lambda family, name, folder: export(load_family(Path(family))[name], Path(folder)),
    "gradients": lambda family, name, folder: export_with_gradients(
        load_family(Path(family))[name], Path(folder)
    ),
    "run_custom": lambda model, folder: run_with_custom_op(Path(model), Path(folder)),
    "run": lambda model, folder: run_published(Path(model), Path(folder)),
    "predict": lambda model, folder: predict(Path(model), Path(folder)),
    "seed": lambda model, folder, gains: seed_weights(Path(model), Path(folder), Gains(*gains)),
    "probe": lambda model, folder: add_probes(Path(model), Path(folder)),
    "combine": lambda folder, **program: export_and_run(**program, folder=Path(folder)),
    "architecture": lambda name, folder: export_architecture(name, Path(folder)),
    "layout": lambda name, folder: export_layout(name, Path(folder)),
    "text_encoder": lambda source, folder: export_text_encoder(Path(source), Path(folder)),
}


def main() -> None:
    # Paddle prints as it pleases, so the replies get the pipe to themselves.
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "w")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    for line in sys.stdin:
        job, arguments = json.loads(line)
        error = None
        try:
            JOBS[job](**arguments)
        except Exception:
            error = traceback.format_exc()
        print(json.dumps(error), file=replies, flush=True)


if __name__ == "__main__":
    main()
