# The compiler of the release for Linux on x86-64, with the oldest glibc that it runs on.
name: skiff-linux-x86_64
channels:
  - conda-forge
dependencies:
  - gxx_impl_linux-64=14
  - sysroot_linux-64=2.17
