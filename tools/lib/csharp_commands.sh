# shellcheck shell=bash disable=SC2154 # package_commands.sh and environments.sh set the variables.
# The NuGet package, the projects that consume it, and the benchmark of a call from C#.

package_csharp() {
  local staged=$PWD/build/csharp/staged package=$dist/Skiff.$version.nupkg
  rm -rf "$staged" "$dist"/Skiff.[0-9]*.nupkg
  stage_libraries "$staged/native" build/csharp/libskiff_csharp.so
  stage_licences "$staged/licences"
  dotnet pack csharp/Skiff/Skiff.csproj --no-build --configuration Release --verbosity quiet \
    --disable-build-servers -p:Version="$version" -p:SkiffStaged="$staged" \
    -p:PackageOutputPath="$dist"
  check_size "$package"
}

# dotnet_project FOLDER PROJECT ARGUMENT...: builds FOLDER/PROJECT from the package alone, and runs
# it in FOLDER on the runtime there.
dotnet_project() (
  cd "$1" || exit
  as_a_user DOTNET_CLI_HOME="$1" DOTNET_NOLOGO=1 DOTNET_CLI_TELEMETRY_OPTOUT=1 \
    NUGET_PACKAGES="$1/packages" "$DOTNET_ROOT/dotnet" build "$2" --source "$dist" \
    --output "$2/app" --verbosity quiet --disable-build-servers \
    -consoleLoggerParameters:NoSummary >&2
  as_a_user runtime/dotnet/dotnet "$2/app/Consumer.dll" "${@:3}"
)

# The toolchain's runtime finds conda's libstdc++ by a relative path; a copy gets the system's.
copy_dotnet_runtime() {
  mkdir -p "$1/runtime/dotnet/shared"
  cp -RL "$DOTNET_ROOT"/{dotnet,host} "$1/runtime/dotnet"
  cp -RL "$DOTNET_ROOT/shared/Microsoft.NETCore.App" "$1/runtime/dotnet/shared"
}

consume_csharp() {
  local folder=$1 libraries library
  copy_dotnet_runtime "$folder"
  cp -R tools/demo "$folder/demo"

  cp -R csharp/consumer "$folder/consumer"
  build/bin/skiff bind tools/demo/pir --lang csharp --class Digits -o "$folder/consumer/Digits.cs"
  libraries=$(dotnet_project "$folder" consumer demo)
  for library in libskiff.so libskiff_csharp.so; do
    grep -q "/consumer/app/runtimes/[^/]*/native/$library\$" <<<"$libraries" ||
      fail "$library did not come from the package"
  done
  if grep -F -e "$toolchain/" -e "$PWD/" <<<"$libraries"; then
    fail "the C# consumer loaded those from the toolchain or the checkout"
  fi

  # The guide's snippets, one after another, are a program.
  mkdir "$folder/guide"
  cp csharp/consumer/Consumer.csproj "$folder/guide"
  awk '/^```/ { inside = /^```csharp/; next } inside' docs/csharp.md >"$folder/guide/Program.cs"
  cp -R tools/demo/pir "$folder/digits"
  dotnet_project "$folder" guide

  mkdir "$folder/ocr"
  cp csharp/consumer/Consumer.csproj csharp/examples/ReadText/Program.cs "$folder/ocr"
  expect_text dotnet_project "$folder" ocr
}

# Prints the time of calls that do next to nothing, after a build.
overhead_csharp() { dotnet build/csharp/Skiff.Overhead.dll; }
