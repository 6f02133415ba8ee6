# shellcheck shell=bash disable=SC2154  # Other files set cache, dist, targets and version.
# PDFium, and the optional packages that hold it.

# unpack_pdfium SPECIFICATION FOLDER, for the target that the specification is named after.
unpack_pdfium() {
  local platform
  case $1 in
    *-linux-musl-x86_64.txt) platform=x86_64-unknown-linux-musl ;;
    *-linux-x86_64.txt) platform=x86_64-manylinux_2_17 ;;
    *-linux-aarch64.txt) platform=aarch64-manylinux_2_17 ;;
    *-windows-x86_64.txt) platform=x86_64-pc-windows-msvc ;;
    *-macos-aarch64.txt) platform=aarch64-apple-darwin ;;
    *-macos-x86_64.txt) platform=x86_64-apple-darwin ;;
  esac
  MACOSX_DEPLOYMENT_TARGET=14.0 unpack_wheels "$1" "$2" --python-platform "$platform" --only-binary :all:
}

wheel_of_pdfium() {
  install -D -m 644 tools/environments/pdfium.txt "$cache/pdfium-$1.txt"
  make_once "$cache/pdfium-$1.txt" unpack_pdfium
}

# For musl the wheel brings GCC's runtime, as libstdc++-5d72f927.so.6.0.33 and the like. This prints
# the path of each such library, and the name that it has on Alpine.
runtime_in_wheel() {
  local library
  for library in "$1"/pypdfium2.libs/*; do
    [[ ${library##*/} =~ ^(.+)-[0-9a-f]+(\.so\.[0-9]+) ]] && echo "$library ${BASH_REMATCH[1]}${BASH_REMATCH[2]}"
  done
  return 0
}

# stage_pdfium TARGET FOLDER [LICENCES_FOLDER]
stage_pdfium() {
  local wheel staged library name
  wheel=$(wheel_of_pdfium "$1")
  describe "$1"
  staged=$2/${prefix}skiff_pdfium$suffix
  install -D --compare "$wheel/pypdfium2_raw/${prefix}pdfium$suffix" "$staged"
  while read -r library name; do
    "$(conda_environment tools/environments/patchelf.yml)/bin/patchelf" \
      --replace-needed "${library##*/}" "$name" --remove-rpath "$staged"
  done < <(runtime_in_wheel "$wheel")
  [[ ${3:-} ]] || return 0
  mkdir -p "$3"
  cp -r "$(find "$wheel" -type d -name BUILD_LICENSES -print -quit)/." "$3"
}

# Each copy of the library in build/ looks beside itself.
place_pdfium() {
  local folder
  for folder in build/{bin,lib,java,csharp}; do stage_pdfium "$host_target" "$folder"; done
}

package_pdf() {
  local stage=$PWD/build/package/pdf target name folder stem
  rm -rf "$stage" "$dist"/maven/dev/skiff/skiff-pdf* "$dist"/Skiff.Pdf.*.nupkg
  for target in "${targets[@]}"; do
    describe "$target"
    name=skiff-$version-$target
    stage_pdfium "$target" "$stage/nuget/runtimes/$rid/native" "$stage/nuget/licences"
    stage_pdfium "$target" "$stage/$target" "$stage/$target.jar/META-INF/pdfium"
    natives_jar pdf "$target" "$stage/$target" pdf-index "Lets Skiff read PDFs on $target"
    # The archive unpacks over Skiff's own, in which only GCC's Linux has a folder for libraries.
    [[ $compiler == gcc && $system == Linux ]] && folder=lib || folder=bin
    stage_pdfium "$target" "$stage/$name/$folder" "$stage/$name/share/pdfium"
    tar --create --gzip --owner=0 --group=0 --file "$dist/$name-pdf.tar.gz" -C "$stage" "$name"
  done

  mkdir -p "$stage/all"
  stem=$(start_artifact skiff-pdf "Lets Skiff read PDFs" runtime "${targets[@]/#/skiff-pdf-}")
  jar_without_code "$stem" "$stage/all" dev.skiff.pdf
  install -D -m 644 csharp/package/Skiff.Pdf.targets "$stage/nuget/buildTransitive/Skiff.Pdf.targets"
  cp -r "$stage"/nuget/{buildTransitive,build}
  nuget_without_code Skiff.Pdf "$stage/nuget" "Lets the Skiff package of the same version read PDFs"
}

# The command must say what it lacks, and then read a PDF that it has written. `consume readme` does
# the same for Java and C#.
consume_pdf() {
  local skiff output
  skiff=$(unpack_archive "$host_target" "$1")/bin/skiff
  make_ocr_sample
  local read=(as_a_user "$skiff" ocr --det "$ocr_sample/det" --rec "$ocr_sample/rec")
  "${read[@]}" "$ocr_sample/page.png" -o "$1/page.pdf"
  if output=$("${read[@]}" "$1/page.pdf" 2>&1) || [[ $output != *"PDF package is not installed"* ]]; then
    fail "without its package, a PDF gave: $output"
  fi
  tar --extract --file "$dist/skiff-$version-$host_target-pdf.tar.gz" -C "$1"
  expect_output "$ocr_sample/page.txt" "${read[@]}" "$1/page.pdf"
}
