# The compiler of the release for Linux on Arm64, with the oldest glibc that it runs on.
name: skiff-linux-aarch64
channels:
  - conda-forge
dependencies:
  - gxx_impl_linux-aarch64=14
  - sysroot_linux-aarch64=2.17
