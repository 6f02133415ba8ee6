# For the platform win-64, to run under Wine.
name: skiff-runtimes-windows
channels:
  - conda-forge
dependencies:
  - openjdk=17
  - dotnet-runtime=8
