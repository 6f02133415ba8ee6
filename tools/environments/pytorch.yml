# Exports published PyTorch models to ONNX, as their users do.
name: skiff-pytorch
channels:
  - conda-forge
dependencies:
  - python=3.12
  - pytorch-cpu=2
  - transformers
  - onnx
  - onnxscript
