# What libskiff_cuda.so needs beside environment.yml. It is large, so only CUDA builds install it.
name: skiff-cuda
channels:
  - conda-forge
dependencies:
  - cuda-version=13.0
  - cuda-nvcc-impl
  - cuda-cudart-dev
  - cuda-cudart-static
  - libcublas-dev
