# shellcheck shell=bash disable=SC2154  # package_commands.sh sets dist and version.
# The C++ package and its consumers, the sanitizers, and the benchmarks in C++.

archive_name() { echo "skiff-$version-linux-$(uname -m)"; }

package_cpp() {
  local name root
  name=$(archive_name)
  root=build/package/$name
  rm -rf "$root"
  cmake --install build --prefix "$root" >/dev/null
  stage_libraries "$root/lib"
  stage_binary build/bin/skiff "$root/bin" "\$ORIGIN/../lib"
  stage_binary build/bin/skiff-opgen "$root/bin" "\$ORIGIN/../lib"
  stage_licences "$root"
  check_exports "$root/lib/libskiff.so"
  tar --create --gzip --owner=0 --group=0 --file "$dist/$name.tar.gz" -C build/package "$name"
  check_size "$dist/$name.tar.gz"
}

check_exports() {
  local symbols
  symbols=$("$("$CXX" -print-prog-name=nm)" --dynamic --defined-only --just-symbols "$1")
  if grep -vE '^_Z(T[ISV])?NK?[RO]?5skiff' <<<"$symbols"; then
    fail "$1 exports the symbols above, which are not Skiff's"
  fi
}

consume_cpp() {
  local folder=$1 skiff user demo=$PWD/tools/demo
  user=$(conda_environment tools/environments/consumer.yml)
  skiff=$folder/$(archive_name)
  tar --extract --file "$dist/$(archive_name).tar.gz" -C "$folder"
  cp -r tests/consumer/package "$folder/project"
  local build=(as_a_user PATH="$user/bin:/usr/bin:/bin" CXX="$user/bin/g++")

  "${build[@]}" cmake -S "$folder/project" -B "$folder/build" -G Ninja --log-level=WARNING \
    -DCMAKE_PREFIX_PATH="$skiff;$user" -DDEMO="$demo"
  "${build[@]}" cmake --build "$folder/build"
  as_a_user "$folder/build/consumer" "$demo"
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

# Skiff's last commit, built within another project. It compiles all of the core again.
consume_source() {
  cmake -S tests/consumer/source -B "$1" -G Ninja --log-level=WARNING \
    -DREPOSITORY="file://$PWD" -DCOMMIT="$(git rev-parse HEAD)" -DCMAKE_CXX_FLAGS=-DHWY_COMPILE_ONLY_STATIC
  cmake --build "$1" --parallel "$(nproc)" --target consumer >"$1/log" || {
    cat "$1/log"
    return 1
  }
  "$1/consumer" tools/demo/pir tools/demo/images.npy | grep -c 'is a'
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
      -DSKIFF_JAVA=OFF -DSKIFF_CSHARP=OFF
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
  read_version
  say "C++"
  build/bin/call_overhead
  say "Java"
  overhead_java
  say "C#"
  overhead_csharp
}
