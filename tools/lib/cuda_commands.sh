# shellcheck shell=bash disable=SC2154  # package_commands.sh sets dist and version.
# libskiff_cuda.so, its packages, and the folder that checks it on a machine with a GPU.

# build_cuda FOLDER ARCHITECTURES: builds FOLDER/libskiff_cuda.so, once generated/ is current.
build_cuda() {
  local cuda
  cuda=$(conda_environment tools/environments/cuda.yml)
  cmake -S core/backends/cuda/driver -B "$1" -G Ninja --log-level=WARNING \
    -DCMAKE_BUILD_TYPE=Release -DCMAKE_CUDA_COMPILER="$cuda/bin/nvcc" \
    -DCMAKE_CUDA_HOST_COMPILER="$CXX" -DCMAKE_CUDA_ARCHITECTURES="$2" \
    -DSkiff_VERSION="$version" -DSKIFF_WERROR=ON
  cmake --build "$1"
}

command_cuda() {
  command_generate
  build_cuda build/cuda "${SKIFF_CUDA_ARCHITECTURE:-80}"
  mkdir -p build/lib
  cp build/cuda/libskiff_cuda.so build/lib
}

# stage_cuda FOLDER: machine code for sm_80 and sm_90, and PTX for any card from sm_75 on.
stage_cuda() {
  build_cuda build/cuda-release '75-virtual;80-real;90-real'
  stage_binary "$host_target" build/cuda-release/libskiff_cuda.so "$1" "\$ORIGIN:/usr/local/cuda/lib64"
}

package_cuda() {
  local stage=$PWD/build/package/cuda name
  name=skiff-$version-$host_target
  rm -rf "$stage" "$dist"/maven/dev/skiff/skiff-cuda-* "$dist"/Skiff.Cuda.*.nupkg
  stage_cuda "$stage/native"

  # The C++ archive unpacks over the CPU one.
  tar --create --gzip --owner=0 --group=0 --file "$dist/$name-cuda.tar.gz" -C "$stage" \
    --transform "s|^native|$name/lib|" native
  install -D -t "$stage/nuget/runtimes/linux-x64/native" "$stage"/native/*
  nuget_without_code Skiff.Cuda "$stage/nuget" \
    "Lets the Skiff package of the same version run models on NVIDIA GPUs"
  natives_jar cuda "$host_target" "$stage/native" cuda-index "Lets Skiff run models on NVIDIA GPUs"
}

# Each language must find its CUDA package, and get as far as asking for cuBLAS or for a card.
# It needs the other three packages too.
consume_cuda() {
  local folder=$1 name
  name=skiff-$version-$host_target
  tar --extract --file "$dist/$name.tar.gz" -C "$folder"
  local run=(as_a_user "$folder/$name/bin/skiff" bench tools/demo/pir --device cuda:99)
  fails_with "CUDA package is not installed" "${run[@]}"
  tar --extract --file "$dist/$name-cuda.tar.gz" -C "$folder"
  fails_with "$past_the_package" "${run[@]}"

  fails_with "$past_the_package" java -Djava.io.tmpdir="$folder" \
    -cp "$(printf '%s:' "$dist"/maven/dev/skiff/*/*/*"$version".jar)" \
    tests/consumer/cuda/AskForGpu.java

  copy_dotnet_runtime "$folder"
  cp -R tests/consumer/cuda "$folder/project"
  fails_with "$past_the_package" dotnet_project "$folder" project
}

past_the_package='cuBLAS 13 is not installed|NVIDIA driver|no CUDA-capable|the last of this machine'

# fails_with PATTERN COMMAND...
fails_with() {
  local output
  if output=$("${@:2}" 2>&1) || ! grep -E "cannot use cuda:99: .*($1)" <<<"$output"; then
    fail "expected '$1', but got: $output"
  fi
}

command_gpu-pack() {
  local pack=build/gpu-pack binary wheels
  build_for "$host_target" skiff_cli skiff_cuda_tests new_shapes read_pages
  rm -rf "$pack"
  stage_cuda "$pack/lib"
  for binary in lib/{libskiff.so,skiff_cuda_tests} bin/{skiff,new_shapes,read_pages}; do
    stage_binary "$host_target" "$host_build/$binary" "$pack/${binary%/*}" "\$ORIGIN/../lib"
  done
  cp -r tools/gpu/*.py "$host_build/toy_ocr" "$pack"
  cp -r --parents tools/demo/pir "$pack"
  wheels=$(wheels_folder)
  more_python_path=$wheels ocr_python -m harness.gpu_inputs "$pack"
  tar --create --gzip --owner=0 --group=0 --file "$pack.tar.gz" -C build gpu-pack
  (($(stat --format=%s "$pack.tar.gz") < 57000000)) || fail "$pack.tar.gz is larger than 57 MB"
  say "Unpack $pack.tar.gz on a machine with a GPU, and run: python3 gpu-pack/check.py"
}
