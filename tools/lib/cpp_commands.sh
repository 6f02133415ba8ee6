# shellcheck shell=bash disable=SC2154  # package_commands.sh sets dist and version.
# The C++ package and its consumers, the sanitizers, and the benchmarks in C++.

# With Zig's C++ runtime the library would serve no other compiler, so those archives have only the
# command.
package_cpp() {
  local target name root build library
  for target in "${targets[@]}"; do
    name=skiff-$version-$target root=build/package/$name build=$(folder_of "$target")
    rm -rf "$root"
    build_for "$target" skiff_cli
    if [[ $compiler == gcc ]]; then
      build_for "$target" opgen
      cmake --install "$build" --prefix "$root" >/dev/null
      library=lib/libskiff.so
      [[ $system == Windows ]] && library=bin/skiff.dll
      stage_binary "$target" "$build/$library" "$root/${library%/*}"
      check_library "$target" "$root/$library"
      stage_binary "$target" "$build/bin/skiff-opgen$exe" "$root/bin"
    fi
    stage_binary "$target" "$build/bin/skiff$exe" "$root/bin" "$([[ $compiler == zig ]] || echo "\$ORIGIN/../lib")"
    stage_licences "$root"
    tar --create --gzip --owner=0 --group=0 --file "$dist/$name.tar.gz" -C build/package "$name"
  done
}

# unpack_archive TARGET FOLDER: prints the folder that it makes there.
unpack_archive() {
  tar --extract --file "$dist/skiff-$version-$1.tar.gz" -C "$2"
  echo "$2/skiff-$version-$1"
}

consume_cpp() {
  local folder=$1 skiff user demo=$PWD/tools/demo
  user=$(conda_environment tools/environments/consumer.yml)
  skiff=$(unpack_archive "$host_target" "$folder")
  cp -r tests/consumer/package "$folder/project"
  local build=(as_a_user PATH="$user/bin:/usr/bin:/bin" CXX="$user/bin/g++")

  "${build[@]}" cmake -S "$folder/project" -B "$folder/build" -G Ninja --log-level=WARNING \
    -DCMAKE_PREFIX_PATH="$skiff;$user" -DDEMO="$demo"
  "${build[@]}" cmake --build "$folder/build"
  as_a_user "$folder/build/skiff_first" "$demo"
  as_a_user "$folder/build/skiff_last" "$demo"
  as_a_user "$folder/build/own_runtime" "$demo"
  as_a_user "$skiff/bin/skiff" run "$demo/pir" --input "image=$demo/images.npy"

  # The guide's snippets are the body of one program, which is built through pkg-config.
  local flags
  read -ra flags < <("${build[@]}" PKG_CONFIG_PATH="$skiff/lib/pkgconfig" \
    pkg-config --cflags --libs skiff)
  awk '/^```/ { inside = $0 == "```cpp"; next } inside' docs/cpp.md >"$folder/snippets"
  {
    grep '^#include' "$folder/snippets"
    echo 'int main() {'
    grep -v '^#include' "$folder/snippets"
    echo '}'
  } >"$folder/guide.cc"
  "${build[@]}" g++ -std=c++20 "$folder/guide.cc" "${flags[@]}" -o "$folder/guide"
  as_a_user "$folder/guide"
  "${build[@]}" g++ -std=c++20 core/examples/read_text.cc "${flags[@]}" -o "$folder/read_text"
  expect_text as_a_user "$folder/read_text"
}

# Skiff's last commit, built within another project with nothing installed but a compiler and CMake.
consume_source() {
  local user
  user=$(conda_environment tools/environments/consumer.yml)
  local build=(as_a_user PATH="$user/bin:/usr/bin:/bin" CC="$user/bin/gcc" CXX="$user/bin/g++")
  "${build[@]}" cmake -S tests/consumer/source -B "$1" -G Ninja --log-level=WARNING \
    -DREPOSITORY="file://$PWD" -DCOMMIT="$(git rev-parse HEAD)"
  "${build[@]}" cmake --build "$1" --parallel "$(nproc)" --target consumer >"$1/log" || {
    cat "$1/log"
    return 1
  }
  expect_text as_a_user "$1/consumer"
}
package_source() { :; }

# The prebuilt protobuf does not keep up the marks that its headers put on containers and arenas.
# A refused allocation is an error that Skiff reports.
export ASAN_OPTIONS=detect_container_overflow=0:allow_user_poisoning=0:allocator_may_return_null=1

command_sanitize() {
  local kinds=("$@") kind flags filter
  ((${#kinds[@]})) || kinds=(address thread)
  command_generate
  for kind in "${kinds[@]}"; do
    case $kind in
      address) flags=address,undefined filter=. ;;
      thread) flags=thread filter=Concurrency ;;
      *) fail "the sanitizers are address and thread" ;;
    esac
    say "Testing with -fsanitize=$flags"
    cmake -B "build/$kind" -G Ninja --log-level=WARNING -DCMAKE_CXX_COMPILER_LAUNCHER=ccache \
      -DCMAKE_BUILD_TYPE=Sanitize -DCMAKE_CXX_FLAGS=-O1 -DSKIFF_SANITIZE="$flags" \
      -DSKIFF_PINNED=OFF -DSKIFF_JAVA=OFF -DSKIFF_CSHARP=OFF
    cmake --build "build/$kind" --parallel "$(nproc)"
    ctest --test-dir "build/$kind" --output-on-failure --parallel "$(nproc)" \
      --no-tests=error --tests-regex "$filter"
  done
}

command_engines() {
  command_build bench_engines
  build/bin/bench_engines "$@"
}

command_loading() {
  command_build bench_loading
  build/bin/bench_loading build/loading
  rm -r build/loading
}

command_overhead() {
  command_build all call_overhead
  say "C++"
  build/bin/call_overhead
  say "Java"
  overhead_java
  say "C#"
  overhead_csharp
}
