# A C++ user's machine: the oldest compiler that the package supports, and libraries that Skiff has too.
name: consumer
channels:
  - conda-forge
dependencies:
  - gxx=12
  - sysroot_linux-64=2.28
  - cmake
  - ninja
  - pkg-config
  - libabseil
  - libjpeg-turbo
  - libprotobuf=3.21
