"""Checks Skiff's CUDA path, and times it. It exits 1 if any check fails.

`tools/dev gpu-pack` puts this beside all that it uses. It needs a driver, CUDA 13 and NumPy. With
PyTorch, torchvision and transformers, it also checks and times their models beside them.
"""

import argparse
import os
import shutil
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import models
import pages
from commands import TESTS, CheckError, output_of

# Only these kernels share memory between threads.
SHARING = "OnGpu/*Lines*:OnGpu/*Searching*:OnGpu/*Attention*:OnGpu/*Fast*"
SANITIZED = [
    ("memcheck", "OnGpu/CudaKernels*"),
    ("memcheck", "OnGpu/*-*CudaKernels*:*TwoThousand*"),
    ("racecheck", SHARING),
    ("synccheck", SHARING),
]
STEPS = ["kernels", "sanitizers", "models", "pages", "speed"]


def check_kernels() -> str:
    report = output_of(TESTS, "--gtest_filter=OnGpu/*-*GivenModel*")
    if "SKIPPED" in report or "[       OK ]" not in report:
        raise CheckError(f"the kernel checks did not run:\n{report[:1000]}")
    return f"{report.count('[       OK ]')} groups of checks agree with the CPU"


def sanitize(tool: str, tests: str) -> str:
    path = f"{os.environ.get('PATH', '')}:/usr/local/cuda/bin"
    sanitizer = shutil.which("compute-sanitizer", path=path)
    if sanitizer is None:
        return f"compute-sanitizer's {tool}: skipped, not installed"
    output_of(sanitizer, f"--tool={tool}", "--error-exitcode=1", TESTS, f"--gtest_filter={tests}")
    return f"compute-sanitizer's {tool} found nothing in {tests}"


def passes(check: Callable[[], str | None]) -> bool:
    """A failure does not stop the other checks, since a GPU may be hard to come by."""
    try:
        print(check() or "", flush=True)
    except CheckError as error:
        print(f"FAILED: {error}", flush=True)
        return False
    return True


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("steps", nargs="*", choices=STEPS, help="by default, all")
    parser.add_argument("--device", default="cuda:0", help="'cpu' tries this script with no GPU")
    arguments = parser.parse_args()
    device: str = arguments.device
    steps: list[str] = arguments.steps or STEPS
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(16) as pool:
        scratch = Path(folder)
        checks: list[Callable[[], str | None]] = []
        if device != "cpu" and "kernels" in steps:
            checks.append(check_kernels)
        if device != "cpu" and "sanitizers" in steps:
            checks += [partial(sanitize, tool, tests) for tool, tests in SANITIZED]
        if "pages" in steps:
            checks.append(partial(pages.check, device))
        if "models" in steps:
            checks += [partial(models.check, device, name, scratch) for name in models.NAMES]
        results = list(pool.map(passes, checks))
        if "speed" in steps:
            results.append(passes(partial(models.measure, device, scratch)))
            results.append(passes(partial(pages.measure, device)))
    sys.exit(0 if all(results) else 1)


if __name__ == "__main__":
    main()
