"""One engine with one model loaded, in a process of its own.

The process is given MODEL THREADS SAMPLE OUTPUTS. It runs the sample, a folder of .npy inputs, and
saves the outputs. Then it prints a line of JSON with `finished`, the monotonic clock at its first
result. One that has an interpreter adds `started` and `idle_bytes`, the clock and its memory once
that was ready. From then on it reads a sample's folder from each line, and prints a run's seconds.
"""

import json
import re
import signal
import subprocess
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from harness.arrays import load_outputs
from harness.engine import EngineError


def memory_bytes(process: int | str, field: str) -> int:
    status = Path(f"/proc/{process}/status").read_text()
    return 1024 * int(re.findall(rf"{field}:\s*(\d+)", status)[0])


class Runner:
    """It is suspended between turns, so that its spinning threads cost the others nothing."""

    def __init__(self, command: Sequence[str], model: Path, threads: int, sample: Path) -> None:
        self._folder = tempfile.TemporaryDirectory()
        self._log = Path(self._folder.name, "log")
        with self._log.open("w") as log:
            started = time.monotonic()
            self._process = subprocess.Popen(
                [*command, model, str(threads), sample, self._folder.name],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
            )
        report = json.loads(self._read_line())
        self._process.send_signal(signal.SIGSTOP)
        self._idle_bytes: int = report.get("idle_bytes", 0)
        self.first_result: float = report["finished"] - report.get("started", started)
        self.outputs = load_outputs(Path(self._folder.name))

    def time(self, samples: Sequence[Path]) -> list[float]:
        """Takes a turn, and returns the seconds of each run."""
        assert self._process.stdin
        self._process.send_signal(signal.SIGCONT)
        print(*samples, sep="\n", file=self._process.stdin, flush=True)
        seconds = [float(self._read_line()) for _ in samples]
        self._process.send_signal(signal.SIGSTOP)
        return seconds

    def peak_bytes(self) -> int:
        return memory_bytes(self._process.pid, "VmHWM") - self._idle_bytes

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        self._folder.cleanup()

    def _read_line(self) -> str:
        assert self._process.stdout
        if line := self._process.stdout.readline():
            return str(line)
        complaint = self._log.read_text(errors="replace").strip()[-400:]
        self.close()
        raise EngineError(f"exit status {self._process.returncode}: {complaint}")
