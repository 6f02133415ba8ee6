# For the platform linux-aarch64, to run under QEMU.
name: skiff-java-aarch64
channels:
  - conda-forge
dependencies:
  - openjdk=17
