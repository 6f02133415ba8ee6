# What every release build runs: the protoc of the pinned protobuf, and libjpeg-turbo's assembler.
name: skiff-release
channels:
  - conda-forge
dependencies:
  - libprotobuf=3.21.12
  - nasm=2.16
