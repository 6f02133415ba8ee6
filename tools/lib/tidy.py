"""Runs clang-tidy on each source that has been compiled again since it last passed.

Usage: tidy.py BUILD_FOLDER CLANG_FOLDER FLAG...
"""

import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

CONFIGURATION = Path(".clang-tidy")
GCC_ONLY = ("-fvect-cost-model=dynamic", "-fpch-preprocess")


@dataclass
class Unit:
    """One of GCC's commands, as Clang needs it."""

    source: Path
    compiled: Path
    flags: list[str]
    # The header that GCC had precompiled for it.
    header: Path | None = None

    @staticmethod
    def parse(entry: dict[str, str], build: Path, more_flags: list[str]) -> "Unit":
        words = shlex.split(entry["command"])
        flags = [word for word in words[1 : words.index("-o")] if word not in GCC_ONLY]
        header = None
        if "-include" in flags:
            at = flags.index("-include")
            header = Path(flags.pop(at + 1))
            flags.pop(at)
        return Unit(Path(entry["file"]), build / entry["output"], flags + more_flags, header)

    @property
    def stamp(self) -> Path:
        return self.compiled.with_suffix(".tidy")

    def is_ours(self) -> bool:
        """Whether it is written by hand, or is CMake's union of a folder of such files."""
        if "pinned" in self.compiled.parts:
            return False
        if self.source.parent.name == "Unity":
            return not self.source.name.startswith("unity_generated")
        return self.source.relative_to(Path.cwd()).parts[0] not in ("build", "generated")

    def needs_checking(self) -> bool:
        if not self.is_ours():
            return False
        changed = max(self.compiled.stat().st_mtime, CONFIGURATION.stat().st_mtime)
        return not self.stamp.exists() or self.stamp.stat().st_mtime <= changed


def precompile(clang: Path, unit: Unit) -> None:
    """Clang cannot read GCC's precompiled header, so it gets one of its own."""
    command = [f"{clang}/clang", "--driver-mode=g++", *unit.flags, "-fpch-instantiate-templates"]
    subprocess.run(
        [*command, "-w", "-c", str(unit.header), "-o", f"{unit.header}.clang"], check=True
    )


def passes(clang: Path, unit: Unit) -> bool:
    command = [f"{clang}/clang-tidy", "--quiet", str(unit.source), "--", *unit.flags]
    if unit.header:
        command += ["-include-pch", f"{unit.header}.clang"]
    result = subprocess.run(command, capture_output=True, text=True)
    if result.returncode == 0:
        unit.stamp.touch()
    else:
        print(result.stdout, result.stderr, flush=True)
    return result.returncode == 0


def main() -> int:
    build, clang = map(Path, sys.argv[1:3])
    entries = json.loads((build / "compile_commands.json").read_text())
    units = [Unit.parse(entry, build, sys.argv[3:]) for entry in entries]
    stale = [unit for unit in units if unit.needs_checking()]
    wanted = {unit.header for unit in stale}
    headers = [unit for unit in units if unit.compiled.suffix == ".gch" and unit.header in wanted]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        list(pool.map(lambda unit: precompile(clang, unit), headers))
        return 0 if all(list(pool.map(lambda unit: passes(clang, unit), stale))) else 1


if __name__ == "__main__":
    sys.exit(main())
