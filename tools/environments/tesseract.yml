# The peer of `tools/dev bench-documents`, and what measures memory there.
name: skiff-tesseract
channels:
  - conda-forge
dependencies:
  - tesseract=5
  - time
