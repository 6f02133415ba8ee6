# shellcheck shell=bash
# tools/dev fuzz.

# This machine's instruction set is enough.
build_fuzzers() {
  local clang flags
  command_generate
  clang=$(conda_environment tools/environments/fuzz.yml)/bin
  export ASAN_SYMBOLIZER_PATH=$clang/llvm-symbolizer
  find_standard_library
  # shellcheck disable=SC2154  # That sets clang_flags.
  flags="-O1 -w -march=native -DHWY_COMPILE_ONLY_STATIC ${clang_flags[*]}"
  flags+=" -fsanitize-coverage-ignorelist=$PWD/tests/fuzz/not_followed.txt"
  cmake -B build/fuzz -G Ninja --log-level=WARNING -DCMAKE_CXX_COMPILER_LAUNCHER=ccache \
    -DCMAKE_CXX_COMPILER="$clang/clang++" -DCMAKE_CXX_FLAGS="$flags" \
    -DCMAKE_{EXE,SHARED}_LINKER_FLAGS="-Wl,-rpath,$CMAKE_PREFIX_PATH/lib,-rpath-link,$CMAKE_PREFIX_PATH/lib" \
    -DCMAKE_BUILD_TYPE=Sanitize -DSKIFF_SANITIZE=address,undefined,fuzzer-no-link \
    -DSKIFF_PINNED=OFF -DSKIFF_FUZZ=ON -DSKIFF_TESTS=OFF -DSKIFF_JAVA=OFF -DSKIFF_CSHARP=OFF
  cmake --build build/fuzz --parallel "$(nproc)" --target fuzz_{program,weights,meta,npy,image,pdf}
}

# run_fuzzer TARGET SECONDS. The corpus grows from one call to the next.
run_fuzzer() {
  local target=$1 seconds=$2 folder=build/fuzz/$1 binary=$1
  [[ $target == pdmodel || $target == json || $target == onnx ]] && binary=program
  "$(python_environment mypy)/bin/python" tools/lib/fuzz_seeds.py "$target" "$folder" \
    tools/demo tests/vision tests/fuzz/seeds build/conformance build/onnx
  mkdir -p "$folder/corpus"
  say "Fuzzing $target for $seconds seconds, with its log in $folder/log"
  if ! "build/fuzz/bin/fuzz_$binary" "$folder/corpus" "$folder/seeds" -dict="$folder/dictionary" \
    -max_total_time="$seconds" -timeout=60 -rss_limit_mb=2048 -artifact_prefix="$folder/" \
    >"$folder/log" 2>&1; then
    tail -n 80 "$folder/log"
    fail "$target found a fault. To see it again, give build/fuzz/bin/fuzz_$binary the file above"
  fi
  tail -n 1 "$folder/log"
}

command_fuzz() {
  local all=(pdmodel json onnx weights meta npy image pdf) targets=() seconds=600 target
  while (($#)); do
    if [[ $1 == --seconds && ${2:-} =~ ^[1-9][0-9]*$ ]]; then
      seconds=$2
      shift
    elif [[ " ${all[*]} " == *" $1 "* ]]; then
      targets+=("$1")
    else
      fail "fuzz takes --seconds N, and any of these targets: ${all[*]}"
    fi
    shift
  done
  ((${#targets[@]})) || targets=("${all[@]}")
  build_fuzzers
  for target in "${targets[@]}"; do run_fuzzer "$target" "$seconds"; done
}
