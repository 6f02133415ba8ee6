# What libskiff_cuda.so needs beside environment.yml. It is about 2 GB, so only CUDA builds install it.
channels: [conda-forge, nodefaults]
dependencies:
  - cuda-version=13.0
  - cuda-nvcc-impl
  - cuda-cudart-dev
  - cuda-cudart-static
  - libcublas-dev
