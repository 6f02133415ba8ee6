# A C++ user's machine: the oldest compiler that the package supports, and another protobuf.
name: consumer
channels:
  - conda-forge
dependencies:
  - gxx=12
  - sysroot_linux-64=2.28
  - cmake
  - ninja
  - pkg-config
  - libprotobuf=3.21
