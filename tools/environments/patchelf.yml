# Gives a copy of a program the loader of glibc 2.17.
name: skiff-patchelf
channels:
  - conda-forge
dependencies:
  - patchelf
