# shellcheck shell=bash
# tools/dev package, and the projects that consume its packages. The other *_commands.sh files
# define package_LANGUAGE and consume_LANGUAGE.

dist=$PWD/build/dist

# Sets `version`, after a build.
read_version() {
  version=$(sed -n 's/^CMAKE_PROJECT_VERSION:STATIC=//p' build/CMakeCache.txt)
}

# stage_binary FILE FOLDER RPATH: copies one of Skiff's binaries, stripped, to search only RPATH.
stage_binary() {
  local copy=$2/${1##*/}
  mkdir -p "$2"
  "$("$CXX" -print-prog-name=strip)" --strip-unneeded -o "$copy" "$1"
  cmake -DFILE="$copy" -DRPATH="$3" -P tools/package/set_rpath.cmake
}

# stage_libraries FOLDER [LIBRARY...]: fills FOLDER with libskiff.so, these libraries, and all that
# they need and a Linux system does not have. Each finds the others beside itself.
stage_libraries() {
  local folder=$1 library name path
  for library in build/lib/libskiff.so "${@:2}"; do
    stage_binary "$library" "$folder" "\$ORIGIN"
  done
  ldd build/lib/libskiff.so | while read -r name _ path _; do
    if [[ $name == @(libabsl|libfribidi|libhwy|libjpeg)* ]]; then cp -L "$path" "$folder/$name"; fi
  done
}

# stage_licences FOLDER: the licences of Skiff and of all that its packages contain.
stage_licences() {
  mkdir -p "$1"
  cp LICENSE tools/package/THIRD_PARTY_NOTICES "$1"
}

# check_size FILE: fails if a package is over 8 MB.
check_size() {
  (($(stat --format=%s "$1") <= 8000000)) || fail "$1 is larger than 8 MB"
}

# The arguments choose among cpp, java, csharp, cuda and spark.
command_package() {
  local languages=("$@") language
  ((${#languages[@]})) || languages=(cpp java csharp)
  command_build
  read_version
  mkdir -p "$dist"
  for language in "${languages[@]}"; do
    say "Packaging $language $version"
    "package_$language"
  done
}

# as_a_user COMMAND...: runs with nothing of Skiff's toolchain or settings in the environment.
as_a_user() { env -i HOME="$HOME" PATH=/usr/local/bin:/usr/bin:/bin LANG=C.UTF-8 "$@"; }

# Each consume_LANGUAGE gets an empty folder outside the checkout, in which it builds and runs a
# project from the packages alone.
command_consume() {
  local languages=("$@") language
  ((${#languages[@]})) || languages=(cpp java csharp)
  command_package "${languages[@]}"
  consumers=$(mktemp --directory)
  trap 'rm -rf "$consumers"' EXIT
  for language in "${languages[@]}"; do
    say "Consuming the $language package"
    mkdir "$consumers/$language"
    "consume_$language" "$consumers/$language"
  done
}
