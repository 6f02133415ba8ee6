# shellcheck shell=bash disable=SC2154  # targets.sh sets host_target.
# tools/dev lint, format and surface.

use_linters() {
  linters=$(conda_environment tools/environments/lint.yml)/bin
}

# sources PATTERN...: our own files that match, committed or not, each ended by a null.
sources() {
  git ls-files -z --cached --others --exclude-standard -- "$@" ':!generated' |
    while IFS= read -rd '' file; do
      if [[ -e $file ]]; then printf '%s\0' "$file"; fi
    done
}

ruff() { "$linters/ruff" "$@" --config tools/pyproject.toml --no-cache; }

# Sets `clang_flags`, with which Clang uses GCC's standard library.
find_standard_library() {
  clang_flags=(--gcc-install-dir="$(dirname "$("$CXX" -print-libgcc-file-name)")"
    --sysroot="$("$CXX" -print-sysroot)")
}

lint_cpp() {
  sources '*.cc' '*.cu' '*.h' | xargs -0 "$linters/clang-format" --dry-run --Werror
  compile benchmarks
  find_standard_library
  # One instruction set is enough: the source is the same for all.
  "$(python_environment mypy)/bin/python" tools/lib/tidy.py build "$linters" "${clang_flags[@]}" \
    -Wno-unknown-warning-option -DHWY_COMPILE_ONLY_STATIC -idirafter"$CMAKE_PREFIX_PATH/include"
}

lint_python() {
  ruff check
  ruff format --check
  "$(python_environment mypy)/bin/mypy" --config-file tools/pyproject.toml
}

lint_shell() {
  sources '*.sh' tools/dev .ci/run | xargs -0 "$linters/shellcheck" --external-sources
}

# The arguments choose among the languages.
command_lint() {
  local languages=("$@") language
  ((${#languages[@]})) || languages=(shell python java csharp cpp)
  command_build
  use_linters
  for language in "${languages[@]}"; do
    say "Linting $language"
    "lint_$language"
  done
}

command_format() {
  command_build
  use_linters
  sources '*.cc' '*.cu' '*.h' | xargs -0 "$linters/clang-format" -i
  ruff format
  format_java
  format_csharp
}

command_surface() {
  command_build
  command_package java spark "$host_target"
  use_linters
  find_standard_library
  PYTHONPATH=tools "$(python_environment mypy)/bin/python" -m surface "$@" -- \
    "$linters/clang" "${clang_flags[@]}"
}
