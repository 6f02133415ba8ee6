#!/usr/bin/env bash
# Usage: run_on_glibc.sh PATCHELF LIBRARIES PROGRAM [ARGUMENT...]
# Runs a copy of PROGRAM with the loader and the C library in the folder LIBRARIES. To start that loader
# as a command would be simpler, but glibc 2.17's then runs the program's constructors twice.
set -euo pipefail
copy=$(mktemp "$3.XXXXXX")
trap 'rm "$copy"' EXIT
cp --preserve=mode "$3" "$copy"
"$1" --set-interpreter "$2/ld-linux-x86-64.so.2" "$copy"
"$1" --force-rpath --set-rpath "$2:$("$1" --print-rpath "$copy")" "$copy"
"$copy" "${@:4}"
