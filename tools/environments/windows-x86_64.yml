# The compiler of the release for Windows. Debian's MinGW GCC 12 corrupts thread_local objects.
name: skiff-windows-x86_64
channels:
  - conda-forge
dependencies:
  - gxx_impl_win-64=14
