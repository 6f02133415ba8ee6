# shellcheck shell=bash disable=SC2154  # Other files set the variables.
# The tests of each target, under its loader or an emulator.

# choose_targets TARGET...: checks them, and sets `targets`.
choose_targets() {
  local target
  for target; do is_target "$target" || fail "the targets are ${all_targets[*]}"; done
  targets=("$@")
}

# run_tests TARGET PROGRAM...: runs each, in as many shards as there are cores.
run_tests() {
  local runner program filter='*'
  # These load thousands of damaged files, which takes an emulator most of an hour.
  [[ $1 == "$host_target" ]] || filter='-Damage.*'
  runner=$(runner_of "$1")
  describe "$1"
  [[ $runner ]] || say "Skipping the tests for $1, which nothing here can run"
  for program in ${runner:+"${@:2}"}; do
    # Wine sets itself up in its first run, and fails if another starts meanwhile.
    "$runner" "$(folder_of "$1")/bin/$program$exe" --gtest_list_tests >/dev/null
    seq 0 $(($(nproc) - 1)) | GTEST_TOTAL_SHARDS=$(nproc) xargs -P "$(nproc)" -I {} \
      env GTEST_SHARD_INDEX={} "$runner" "$(folder_of "$1")/bin/$program$exe" --gtest_brief=1 \
      --gtest_filter="$filter"
  done
}

command_test-systems() {
  local target
  (($#)) || set -- "${all_targets[@]}"
  choose_targets "$@"
  for target in "${targets[@]}"; do
    say "Testing the calls to the system on $target"
    build_for "$target" skiff_system_tests
    run_tests "$target" skiff_system_tests
  done
}

command_test-targets() {
  local target suites=(skiff_system_tests skiff_tests skiff_schema_tests)
  (($#)) || set -- "${default_targets[@]}"
  choose_targets "$@"
  command_package "${targets[@]}"
  make_consumers_folder
  for target in "${targets[@]}"; do
    [[ $(runner_of "$target") ]] || continue
    say "Reading a page with the packages for $target"
    mkdir "$consumers/$target"
    read_with_archive "$target" "$consumers/$target"
    "read_on_$target" "$consumers/$target"
    # Its programs that use the shared library cannot catch that library's exceptions.
    [[ $target == linux-musl-* ]] && continue
    say "Running the C++ tests on $target"
    build_for "$target" "${suites[@]}"
    run_tests "$target" "${suites[@]}"
  done
}

# stage_gcc_runtime TARGET FOLDER: what PDFium takes from a real system, and the runners lack.
stage_gcc_runtime() {
  local library name
  mkdir "$2"
  if [[ $1 == linux-musl-* ]]; then
    while read -r library name; do
      cp "$library" "$2" && cp "$library" "$2/$name"
    done < <(runtime_in_wheel "$(wheel_of_pdfium "$1")")
  elif [[ $1 == linux-* ]]; then
    cp "$("$(tools_of "$1")gcc" -print-file-name=libgcc_s.so.1)" "$2"
  fi
}

# read_with_archive TARGET FOLDER: with the command, from a PDF too, and with a C++ program where there is a library.
read_with_archive() {
  local runner skiff
  runner=$(runner_of "$1")
  skiff=$(unpack_archive "$1" "$2")
  describe "$1"
  make_ocr_sample
  stage_gcc_runtime "$1" "$2/runtime"
  local read=(as_a_user LD_LIBRARY_PATH="$2/runtime" "$runner" "$skiff/bin/skiff$exe" ocr
    --det "$ocr_sample/det" --rec "$ocr_sample/rec")
  expect_output "$ocr_sample/page.txt" "${read[@]}" "$ocr_sample/page.png"
  tar --extract --file "$dist/skiff-$version-$1-pdf.tar.gz" -C "$2"
  "${read[@]}" "$ocr_sample/page.png" -o "$2/page.pdf"
  if [[ $1 == linux-musl-* && $(/lib/ld-musl-x86_64.so.1 2>&1) =~ Version\ 1\.2\.[0-3]$'\n' ]]; then
    say "Skipped reading a PDF, since the C++ runtime at hand needs musl 1.2.4"
  else
    expect_output "$ocr_sample/page.txt" "${read[@]}" "$2/page.pdf"
  fi
  [[ $compiler == gcc ]] || return 0
  local flags=(-static-libstdc++ -static-libgcc "-Wl,-rpath,$skiff/lib")
  [[ $system == Windows ]] && flags=(-static)
  "$(tools_of "$1")g++" -std=c++20 core/examples/read_text.cc -I"$skiff/include" \
    "$skiff"/lib/libskiff.* "${flags[@]}" -o "$skiff/bin/read_text$exe"
  expect_text as_a_user "$runner" "$skiff/bin/read_text$exe"
}

# read_in_java FOLDER JAVA...: four JVMs at once, which must unpack one library between them.
read_in_java() {
  local folder=$1 jvm jvms=()
  mkdir -p "$folder/java/temp"
  cp "$dist"/maven/dev/skiff/{skiff,skiff-natives-*}/*/*"$version".jar "$folder/java"
  javac --release 8 -cp "$folder/java/*" -d "$folder/java" java/examples/ReadText.java
  make_ocr_sample
  local separator=:
  [[ $* == *.exe ]] && separator=';'
  for _ in 1 2 3 4; do
    expect_text as_a_user "${@:2}" -Dfile.encoding=UTF-8 -Djava.io.tmpdir="$folder/java/temp" \
      -cp "$folder/java$separator$(printf "%s$separator" "$folder"/java/*.jar)" ReadText &
    jvms+=($!)
  done
  for jvm in "${jvms[@]}"; do wait "$jvm"; done
  (($(find "$folder/java/temp" -type f | wc -l) == 1)) || fail "the JVMs left more than one file"
}

read_on_linux-x86_64() {
  local old
  old=$(conda_environment tools/environments/old-runtimes.yml)
  read_in_java "$1" "$old/bin/java"
  read_on_mono "$1" "$old"
}

# No JVM or .NET for musl is at hand, so their libraries are only loaded.
read_on_linux-musl-x86_64() {
  local target=linux-musl-x86_64
  "$(tools_of "$target")gcc" -dynamic tests/consumer/load_library.c -o "$1/load_library"
  (cd "$1" && jar xf "$dist/maven/dev/skiff/skiff-natives-$target/$version/"*"$version.jar" &&
    jar xf "$dist/Skiff.$version.nupkg")
  "$1/load_library" "$1/dev/skiff/natives/$target/libskiff_java.so" Java_dev_skiff_NativeJNI_libraryVersion
  "$1/load_library" "$1/runtimes/linux-musl-x64/native/libskiff_csharp.so" CSharp_Skiff_BindingVersion
}

read_on_linux-aarch64() {
  local root
  root=$(make_once tools/environments/java-aarch64.txt unpack_arm64_packages)
  read_in_java "$1" "$(runner_of linux-aarch64)" -L "$root" "$root"/usr/lib/jvm/java-17-*/bin/java
}

read_on_windows-x86_64() {
  local wine runtimes
  wine=$(runner_of windows-x86_64)
  runtimes=$(CONDA_SUBDIR=win-64 CONDA_OVERRIDE_WIN=10 conda_environment tools/environments/runtimes-windows.yml)
  read_in_java "$1" "$wine" "$runtimes/Library/lib/jvm/bin/java.exe"
  mkdir "$1/ocr"
  cp csharp/consumer/Consumer.csproj csharp/examples/ReadText/Program.cs "$1/ocr"
  dotnet_as_a_user "$1" build ocr --output ocr/app
  expect_text as_a_user "$wine" "$runtimes/dotnet/dotnet.exe" "$1/ocr/app/Consumer.dll"
}
