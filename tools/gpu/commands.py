"""The pack's programs and files."""

import json
import os
import subprocess
from pathlib import Path
from typing import Any

PACK = Path(__file__).resolve().parent
TESTS = PACK / "lib/skiff_cuda_tests"
DETECTOR = PACK / "models/PP-OCRv6_det_small.onnx"
RECOGNIZER = PACK / "models/PP-OCRv6_rec_small.onnx"


class CheckError(Exception):
    """A command failed, or a result is wrong."""


def output_of(*command: Any, **environment: Any) -> str:
    words = [str(word) for word in command]
    # The tests find their models under this.
    settings = {"SKIFF_SOURCE_DIR": PACK, **environment}
    variables = os.environ | {name: str(value) for name, value in settings.items()}
    try:
        result = subprocess.run(words, capture_output=True, text=True, timeout=240, env=variables)
    except subprocess.TimeoutExpired as error:
        raise CheckError(error) from None
    if result.returncode != 0:
        news = [line for line in result.stdout.splitlines() if not line.startswith("[  ")]
        raise CheckError("\n".join([" ".join(words), *news[:80], result.stderr[-2000:]]))
    return result.stdout


def skiff(*arguments: Any) -> str:
    return output_of(PACK / "bin/skiff", *arguments)


def last_json(text: str) -> Any:
    return json.loads(text.splitlines()[-1])


def print_row(*cells: Any) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_heading(*cells: str) -> None:
    print()
    print_row(*cells)
    print("|---" * len(cells) + "|")
