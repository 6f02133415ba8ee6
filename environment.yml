# Everything that builds and tests Skiff. `tools/dev` installs it.
name: skiff
channels:
  - conda-forge
dependencies:
  - gxx=14
  - sysroot_linux-64=2.28
  - cmake>=3.25
  - ninja
  - ccache
  - libabseil
  - libprotobuf=6.33
  - libhwy=1.4
  - libjpeg-turbo=3
  - libpng=1.6
  - libtiff=4
  - libwebp-base=1
  - giflib=5
  - libcurl=8
  - mbedtls=3.6
  - zlib
  - yaml=0.2
  - libutf8proc=2
  - nlohmann_json=3.12
  - cli11=2
  - gtest=1.17
  - gmock=1.17
  - benchmark=1.9
  - swig=4.5
  - openjdk=17
  - maven=3.9
  - dotnet-sdk=8
