"""Runs clang-tidy on each source that has been compiled again since it last passed.

Usage: tidy.py BUILD_FOLDER COMMAND...
"""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

CONFIGURATION = Path(".clang-tidy")


def is_ours(source: Path) -> bool:
    return source.relative_to(Path.cwd()).parts[0] not in ("build", "generated")


def passes(command: list[str], source: Path, compiled: Path) -> bool:
    stamp = compiled.with_suffix(".tidy")
    changed = max(compiled.stat().st_mtime, CONFIGURATION.stat().st_mtime)
    if stamp.exists() and stamp.stat().st_mtime > changed:
        return True
    result = subprocess.run([*command, source], capture_output=True, text=True)
    if result.returncode == 0:
        stamp.touch()
    else:
        print(result.stdout, result.stderr, flush=True)
    return result.returncode == 0


def main() -> int:
    build, command = Path(sys.argv[1]), sys.argv[2:]
    # Clang reads GCC's commands, less the flags that only GCC has.
    database = (build / "compile_commands.json").read_text()
    database = database.replace(" -fvect-cost-model=dynamic", "")
    (build / "tidy").mkdir(exist_ok=True)
    (build / "tidy/compile_commands.json").write_text(database)
    command += ["-p", str(build / "tidy")]

    objects = {Path(entry["file"]): build / entry["output"] for entry in json.loads(database)}
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = pool.map(lambda s: passes(command, s, objects[s]), filter(is_ours, objects))
        return 0 if all(list(results)) else 1


if __name__ == "__main__":
    sys.exit(main())
