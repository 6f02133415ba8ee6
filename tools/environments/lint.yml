# The linters and formatters of `tools/dev lint`.
name: skiff-lint
channels:
  - conda-forge
dependencies:
  - clang-tools=22.1
  - clang=22.1
  - ruff=0.16
  - shellcheck=0.11
