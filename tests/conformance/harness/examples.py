"""Runs the Java and C# examples."""

import json
import os
from pathlib import Path

import pytest

from harness.engine import Engine

DEMO = Path("tools/demo")
# CMake writes each language's command, with NAME for the example's, or none if the language is off.
COMMANDS = Path("build/tests/examples.json")


def run_example(language: str, name: str, *arguments: Path) -> str:
    """Returns what it printed."""
    if os.environ.get("SKIFF_BINARY"):
        pytest.skip("with SKIFF_BINARY, the Java and C# programs are not built")
    command = json.loads(COMMANDS.read_text())[language]
    if not command:
        pytest.skip(f"the build has SKIFF_{language.upper()}=OFF")
    *runner, program = command.split(";")
    return Engine(language, [*runner, name.join(program.rsplit("NAME", 1))]).call(
        *map(str, arguments)
    )
