"""The pytest end of the pipe to `in_paddle.worker`."""

import json
import os
import subprocess
import tempfile
from pathlib import Path

# oneDNN stays off, and one thread keeps Paddle's sums in a fixed order.
ENVIRONMENT = {
    "FLAGS_use_mkldnn": "0",
    "FLAGS_use_onednn": "0",
    "OMP_NUM_THREADS": "1",
    "PYTHONPATH": str(Path(__file__).parents[1]),
}


class PaddleError(Exception):
    """Paddle refused a job, or crashed on it."""


class WorkerProcess:
    """Importing Paddle takes seconds and a job milliseconds, so one process serves them all."""

    def __init__(self, python: Path) -> None:
        self._log = tempfile.TemporaryFile("a+", errors="replace")  # noqa: SIM115
        self._process = subprocess.Popen(
            [python, "-m", "harness.in_paddle.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            env=os.environ | ENVIRONMENT,
            text=True,
        )

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def call(self, job: str, **arguments: object) -> None:
        assert self._process.stdin and self._process.stdout
        self._log.truncate(0)
        print(json.dumps([job, arguments], default=str), file=self._process.stdin, flush=True)
        reply = self._process.stdout.readline()
        if not reply:
            status = self._process.wait()
            self._log.seek(0)
            raise PaddleError(f"Paddle died with status {status}:\n{self._log.read()}")
        if error := json.loads(reply):
            raise PaddleError(error)

    def close(self) -> None:
        with self._process, self._log:
            self._process.kill()
