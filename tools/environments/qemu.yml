# Runs Arm64 programs. This build also runs the programs that those start.
name: skiff-qemu
channels:
  - conda-forge
dependencies:
  - qemu-execve-aarch64=10
