# What `tools/dev fuzz` needs beside environment.yml: Clang, with libFuzzer and the sanitizers.
name: skiff-fuzz
channels:
  - conda-forge
dependencies:
  - clangxx=22.1
  - compiler-rt=22.1
  - llvm-tools=22.1
