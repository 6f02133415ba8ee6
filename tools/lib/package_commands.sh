# shellcheck shell=bash disable=SC2154  # targets.sh describes the targets.
# tools/dev package, and the projects that consume its packages. The other *_commands.sh files
# define package_LANGUAGE and consume_LANGUAGE.

dist=${SKIFF_DIST:-$PWD/build/dist}
version=$(sed -n 's/^project(Skiff VERSION \([0-9.]*\).*/\1/p' CMakeLists.txt)
# The jar and the assemblies, which are the same for every target, come from here.
# shellcheck disable=SC2034
host_build=$(folder_of "$host_target")

# stage_binary TARGET FILE FOLDER [RPATH]: copies a binary, stripped, to search only RPATH.
stage_binary() {
  local copy=$3/${2##*/}
  mkdir -p "$3"
  describe "$1"
  if [[ $compiler == zig ]]; then
    cp "$2" "$copy"
  else
    "$(tools_of "$1")strip" --strip-unneeded -o "$copy" "$2"
  fi
  if [[ $system == Linux ]]; then
    cmake -DFILE="$copy" -DRPATH="${4:-}" -P tools/package/set_rpath.cmake
  fi
}

# stage_library TARGET LANGUAGE FOLDER: the one library that a Java or C# package has for TARGET.
stage_library() {
  local name
  describe "$1"
  name=${prefix}skiff_$2$suffix
  build_for "$1" "skiff_$2_native"
  stage_binary "$1" "$(folder_of "$1")/$2/$name" "$3"
  check_library "$1" "$3/$name"
}

# check_library TARGET FILE: it must be small, need only the system, and export only what is Skiff's.
check_library() {
  local objdump needs
  (($(stat --format=%s "$2") < 10000000)) || fail "$2 takes 10 MB or more"
  describe "$1"
  [[ $system == Darwin ]] && return
  objdump=$(tools_of "${1/-musl/}")objdump
  needs=$("$objdump" --private-headers "$2" | sed -nE 's/^\s*(NEEDED|DLL Name:)\s+//p')
  if grep -viE '^(lib(c|dl|m|pthread|rt)\.so|ld-linux|kernel32|advapi32|dbghelp|api-ms-win-crt-)' <<<"$needs"; then
    fail "$2 needs the libraries above, which a system may lack"
  fi
  [[ $system == Linux ]] || return 0
  if "$objdump" --private-headers "$2" | grep -oE 'GLIBC_[0-9A-Z_.]+' |
    grep -vE '^GLIBC_2\.([0-9]|1[0-7])(\.|$)'; then
    fail "$2 needs the versions above, which are past glibc 2.17"
  fi
  if "$(tools_of "${1/-musl/}")nm" --dynamic --defined-only --just-symbols "$2" |
    grep -vE '^(_Z(T[ISV])?NK?[RO]?5skiff|Java_dev_skiff_|CSharp_Skiff_)'; then
    fail "$2 exports the symbols above, which are not Skiff's"
  fi
}

# stage_licences FOLDER: the licences of Skiff and of all that its packages contain.
stage_licences() {
  mkdir -p "$1"
  cp LICENSE tools/package/THIRD_PARTY_NOTICES "$1"
}

# sort_arguments WORD...: sets `languages` and `targets` to those among the words.
sort_arguments() {
  local word
  languages=() targets=()
  for word; do
    if is_target "$word"; then
      targets+=("$word")
    elif [[ $(type -t "package_$word") == function ]]; then
      languages+=("$word")
    else
      fail "'$word' is neither a language nor one of these targets: ${all_targets[*]}"
    fi
  done
  ((${#languages[@]})) || languages=(cpp java csharp pdf)
}

command_package() {
  local language
  sort_arguments "$@"
  ((${#targets[@]})) || targets=("${default_targets[@]}")
  use_toolchain
  mkdir -p "$dist"
  for language in "${languages[@]}"; do
    say "Packaging $language $version for ${targets[*]}"
    "package_$language"
  done
}

# as_a_user COMMAND...: runs with nothing of Skiff's toolchain or settings in the environment.
as_a_user() { env -i HOME="$HOME" PATH=/usr/local/bin:/usr/bin:/bin LANG=C.UTF-8 "$@"; }

# Sets `consumers` to an empty folder outside the checkout, which goes when tools/dev ends.
make_consumers_folder() {
  consumers=$(mktemp --directory)
  trap 'rm -rf "$consumers"' EXIT
}

# Each consume_LANGUAGE gets an empty folder, in which it builds and runs a project from this
# machine's packages alone.
command_consume() {
  local language
  command_package "$@" "$host_target"
  make_consumers_folder
  for language in "${languages[@]}"; do
    say "Consuming the $language package"
    mkdir "$consumers/$language"
    "consume_$language" "$consumers/$language"
  done
}
