# shellcheck shell=bash disable=SC2154  # Other files set dist and version.
# The three ways to add an op, each tried as docs/adding-an-op.md tells it.

# expect_output FILE COMMAND...
expect_output() {
  local endings=()
  [[ $* == *.exe* ]] && endings=(--strip-trailing-cr)
  "${@:2}" | diff "${endings[@]}" "$1" - || fail "$2 printed something else"
}

skiff_jars() { printf '%s:' "$dist"/maven/dev/skiff/{skiff,skiff-natives-*}/*/*"$version".jar; }

# It needs the C++, Java and C# packages.
package_plugins() { :; }

consume_plugins() {
  local folder=$1 skiff user project=$1/project expected=tests/consumer/plugins/expected.txt
  user=$(conda_environment tools/environments/consumer.yml)
  skiff=$(unpack_archive "$host_target" "$folder")
  cp -r tests/consumer/plugins "$project"
  cp -r core/examples/my_ops "$project"
  cp -r --parents tests/plugin bindings/tests/schema "$project"
  local build=(as_a_user PATH="$user/bin:/usr/bin:/bin" CC="$user/bin/gcc" CXX="$user/bin/g++")
  "${build[@]}" cmake -S "$project" -B "$folder/build" -G Ninja --log-level=WARNING \
    -DCMAKE_PREFIX_PATH="$skiff"
  "${build[@]}" cmake --build "$folder/build"
  expect_output <(head -n 1 "$expected") as_a_user "$folder/build/use_plugins" "$folder/build/lib"
  as_a_user "$skiff/bin/skiff" ops decayed_sum --plugin "$folder/build/lib/libmy_ops.so"
  as_a_user "$skiff/bin/skiff" ops geglu --ops core/examples/geglu.pbtxt

  local generated=("$folder"/build/{my_ops/my_ops,tests/plugin/test_ops})
  find "${generated[@]}" -name '*.java' -exec javac --release 11 -encoding UTF-8 -Xlint:all \
    -Xdoclint:all,-missing -Werror -cp "$(skiff_jars)" -d "$folder/classes" "$project/UsePlugins.java" {} +
  expect_output "$expected" java -Djava.io.tmpdir="$folder" -cp "$(skiff_jars)$folder/classes" \
    UsePlugins "$folder/build/lib"

  copy_dotnet_runtime "$folder"
  mkdir "$folder/csharp"
  cp csharp/consumer/Consumer.csproj "$project/Program.cs" "$folder/csharp"
  find "${generated[@]}" -name '*.cs' -exec cp -t "$folder/csharp" {} +
  expect_output "$expected" dotnet_project "$folder" csharp "$folder/build/lib"

  say "Compiling the example's CUDA kernel"
  cmake -S "$project/my_ops" -B "$folder/cuda" -G Ninja --log-level=WARNING \
    -DCMAKE_PREFIX_PATH="$skiff" -DCMAKE_CUDA_HOST_COMPILER="$CXX" -DCMAKE_CUDA_ARCHITECTURES=80 \
    -DCMAKE_CUDA_COMPILER="$(conda_environment tools/environments/cuda.yml)/bin/nvcc"
  cmake --build "$folder/cuda"
  "$skiff/bin/skiff" ops decayed_sum --plugin "$folder/cuda/libmy_ops.so" | grep 'Devices: cpu, cuda'
}

# Adds one schema to a copy of the tree, builds that, and calls the op from each language.
command_new-op() {
  local programs=$PWD/tests/consumer/new_op
  command_build
  tree=$(mktemp --directory)
  trap 'rm -rf "$tree"' EXIT
  git ls-files -z --cached --others --exclude-standard | tar --create --null --files-from - \
    --ignore-failed-read | tar --extract -C "$tree"
  cd "$tree" || exit
  cp core/examples/soft_clip.pbtxt schema/ops/activation
  tools/dev build skiff_schema_tests skiff_java skiff_csharp
  tools/dev exec ctest --test-dir build/tests --no-tests=error --output-on-failure --tests-regex soft_clip
  grep 'Devices: CPU, CUDA. Gradient: from its formula' <(grep -A 20 '## soft_clip' generated/reference/activation.md)

  "$CXX" -std=c++20 "$programs/main.cc" -Icore/include -Igenerated/include -Lbuild/lib -lskiff \
    -Wl,-rpath,"$tree/build/lib" -o build/new_op
  expect_output <(echo -1.5) build/new_op
  javac -cp build/java/skiff.jar -d build/java/new_op "$programs/NewOp.java"
  expect_output <(echo -1.5) java -cp build/java/skiff.jar:build/java/new_op NewOp
  # It takes the place of an example, whose project it borrows.
  cp "$programs/Program.cs" csharp/examples/ClassifyDigits
  tools/dev build skiff_csharp
  expect_output <(echo -1.5) env LC_ALL=C dotnet build/csharp/ClassifyDigits.dll
}

command_formulas() {
  command_build bench_formulas
  build/bin/bench_formulas
}
