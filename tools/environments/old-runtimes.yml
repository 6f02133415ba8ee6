# The oldest runtimes that the packages support.
name: skiff-old-runtimes
channels:
  - conda-forge
dependencies:
  - openjdk=8
  - mono=6.12
