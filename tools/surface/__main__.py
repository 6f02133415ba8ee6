"""Compares all that programs can rely on with the lists in tests/surface/."""

import argparse
import sys
from pathlib import Path

from surface import cpp, others

LISTS = Path("tests/surface")


def main() -> int:
    parser = argparse.ArgumentParser(prog="tools/dev surface", description=__doc__)
    parser.add_argument("--add", action="store_true", help="add what is new to the lists")
    parser.add_argument("clang", nargs="+", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    surfaces = {
        "cpp": cpp.declarations(arguments.clang, ["skiff.h", "plugin_kernel.h"], "skiff"),
        "plugin": cpp.declarations(arguments.clang, ["plugin.h"], "Skiff"),
        "java": others.java(),
        "csharp": others.csharp(),
        "command": others.command(),
        "schema": others.schema(),
    }
    faults = []
    for name, entries in surfaces.items():
        path, found = LISTS / f"{name}.txt", set(entries)
        listed = set(path.read_text().splitlines())
        faults += [
            f"{path}: programs may rely on this, and it is gone: {x}" for x in listed - found
        ]
        if arguments.add:
            path.write_text("".join(f"{entry}\n" for entry in sorted(listed | found)))
        else:
            faults += [
                f"{path}: to keep this for good, run with --add: {x}" for x in found - listed
            ]
    print(*sorted(faults) or ["The public surface is as listed."], sep="\n")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
