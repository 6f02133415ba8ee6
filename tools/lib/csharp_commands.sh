# shellcheck shell=bash disable=SC2154 # package_commands.sh and environments.sh set the variables.
# The NuGet package, the projects that consume it, and the benchmark of a call from C#.

package_csharp() {
  local staged=$PWD/build/package/csharp target
  rm -rf "$staged" "$dist"/Skiff.[0-9]*nupkg
  build_for "$host_target" skiff_csharp
  for target in "${targets[@]}"; do
    describe "$target"
    stage_library "$target" csharp "$staged/runtimes/$rid/native"
  done
  mkdir -p "$staged"/{lib/{net8.0,netstandard2.0},build,buildTransitive}
  cp "$host_build"/csharp/Skiff.{dll,pdb,xml} "$staged/lib/net8.0"
  cp "$host_build"/csharp/netstandard2.0/Skiff.{dll,pdb,xml} "$staged/lib/netstandard2.0"
  cp csharp/package/Skiff.targets "$staged/build"
  cp csharp/package/Skiff.targets "$staged/buildTransitive"
  cp csharp/package/README.md "$staged"
  stage_licences "$staged"
  dotnet pack csharp/Skiff/Skiff.csproj --no-build --configuration Release --verbosity quiet \
    --disable-build-servers -p:SkiffOutput="$PWD/$host_build/csharp" -p:PackageOutputPath="$dist" \
    -p:NuspecFile="$PWD/csharp/package/Skiff.nuspec" -p:IncludeSymbols=true \
    -p:NuspecProperties="\"version=$version;staged=$staged\"" -p:SymbolPackageFormat=snupkg
}

# nuget_without_code NAME FOLDER DESCRIPTION: makes the package of what is in FOLDER.
nuget_without_code() {
  stage_licences "$2"
  dotnet pack csharp/package/files --verbosity quiet --disable-build-servers -p:PackageId="$1" \
    -p:Version="$version" -p:SkiffStaged="$2" -p:Description="$3" -p:PackageOutputPath="$dist"
}

# dotnet_as_a_user FOLDER VERB PROJECT ARGUMENT...: builds FOLDER/PROJECT from the packages alone.
dotnet_as_a_user() (
  cd "$1" || exit
  as_a_user DOTNET_CLI_HOME="$1" DOTNET_NOLOGO=1 DOTNET_CLI_TELEMETRY_OPTOUT=1 \
    NUGET_PACKAGES="$1/packages" "$DOTNET_ROOT/dotnet" "${@:2}" --source "$dist" \
    --verbosity quiet --disable-build-servers -consoleLoggerParameters:NoSummary >&2
)

# dotnet_project FOLDER PROJECT ARGUMENT...: builds it, and runs it in FOLDER on the runtime there.
dotnet_project() (
  dotnet_as_a_user "$1" build "$2" --output "$2/app"
  cd "$1" || exit
  as_a_user runtime/dotnet/dotnet "$2/app/Consumer.dll" "${@:3}"
)

# read_on_mono FOLDER MONO: the build for .NET Standard, in a project for .NET Framework.
read_on_mono() {
  # The package System.Memory, which would come from NuGet, is made of the SDK's copies.
  local memory=$1/System.Memory
  mkdir -p "$memory/lib/net461" "$1/feed"
  cp "$DOTNET_ROOT"/sdk/*/Sdks/Microsoft.NET.Sdk/tools/net472/System.{Buffers,Memory,Numerics.Vectors,Runtime.CompilerServices.Unsafe}.dll \
    "$memory/lib/net461"
  echo '<package><metadata><id>System.Memory</id><version>4.5.5</version></metadata></package>' \
    >"$memory/System.Memory.nuspec"
  jar --create --no-manifest --file "$1/feed/System.Memory.4.5.5.nupkg" -C "$memory" .

  cp -R csharp/consumer-framework "$1/framework"
  cp csharp/examples/ReadText/Program.cs "$1/framework"
  dotnet_as_a_user "$1" build framework --output framework/app --source "$1/feed" \
    -p:FrameworkPathOverride="$2/lib/mono/4.7.2-api"
  expect_text as_a_user "$2/bin/mono" "$1/framework/app/Consumer.exe"
}

# The toolchain's runtime finds conda's libstdc++ by a relative path; a copy gets the system's.
copy_dotnet_runtime() {
  mkdir -p "$1/runtime/dotnet/shared"
  cp -RL "$DOTNET_ROOT"/{dotnet,host} "$1/runtime/dotnet"
  cp -RL "$DOTNET_ROOT/shared/Microsoft.NETCore.App" "$1/runtime/dotnet/shared"
}

consume_csharp() {
  local folder=$1 libraries
  copy_dotnet_runtime "$folder"
  cp -R tools/demo "$folder/demo"

  cp -R csharp/consumer "$folder/consumer"
  build_for "$host_target" skiff_cli
  "$host_build/bin/skiff" bind tools/demo/pir --lang csharp --class Digits -o "$folder/consumer/Digits.cs"
  libraries=$(dotnet_project "$folder" consumer demo)
  grep -q '/consumer/app/runtimes/linux-x64/native/libskiff_csharp.so$' <<<"$libraries" ||
    fail "the native library did not come from the package"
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

  # The analyser would come from NuGet.
  dotnet_as_a_user "$folder" publish ocr --output single --runtime linux-x64 --no-self-contained \
    -p:PublishSingleFile=true -p:IncludeNativeLibrariesForSelfExtract=true \
    -p:EnableSingleFileAnalyzer=false
  mv "$folder/single/Consumer" "$folder/alone"
  expect_text as_a_user DOTNET_ROOT="$folder/runtime/dotnet" \
    DOTNET_BUNDLE_EXTRACT_BASE_DIR="$folder/extracted" "$folder/alone"
}

# Prints the time of calls that do next to nothing, after a build.
overhead_csharp() { dotnet build/csharp/Skiff.Overhead.dll; }
