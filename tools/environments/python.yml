# The interpreter behind the oracles and the benchmark peers.
name: skiff-python
channels:
  - conda-forge
dependencies:
  - python=3.12
  - uv
