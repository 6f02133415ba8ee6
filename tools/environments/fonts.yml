# The fonts in which the OCR tests draw their pages.
name: skiff-fonts
channels:
  - conda-forge
dependencies:
  - font-ttf-noto-cjk
  - font-ttf-opensans
  - font-ttf-source-code-pro
  - font-ttf-ubuntu
