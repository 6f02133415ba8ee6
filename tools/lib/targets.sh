# shellcheck shell=bash disable=SC2154  # environments.sh sets cache.
# The targets of a release: how each is compiled on Linux x86-64, and how its programs run there.

host_target=linux-x86_64
# Nothing has run on macOS, so it is packaged only on request.
default_targets=("$host_target" linux-musl-x86_64 linux-aarch64 windows-x86_64)
all_targets=("${default_targets[@]}" macos-aarch64 macos-x86_64)

is_target() { [[ " ${all_targets[*]} " == *" $1 "* ]]; }

# describe TARGET: sets these.
#   system, processor   CMake's names
#   compiler, triple    gcc or zig, and its name for the target
#   rid                 .NET's name
#   prefix, suffix      what stands around the name of a shared library
#   exe                 what follows the name of a program
# shellcheck disable=SC2034  # The callers use them.
describe() {
  system=Linux processor=${1##*-} compiler=gcc prefix=lib suffix=.so exe=
  case $1 in
    linux-x86_64) triple=x86_64-conda-linux-gnu rid=linux-x64 ;;
    linux-aarch64) triple=aarch64-conda-linux-gnu rid=linux-arm64 ;;
    linux-musl-x86_64) compiler=zig triple=x86_64-linux-musl rid=linux-musl-x64 ;;
    windows-x86_64) system=Windows triple=x86_64-w64-mingw32 rid=win-x64 prefix='' suffix=.dll exe=.exe ;;
    macos-aarch64) system=Darwin compiler=zig triple=aarch64-macos.14.0 rid=osx-arm64 suffix=.dylib ;;
    macos-x86_64) system=Darwin compiler=zig triple=x86_64-macos.14.0 rid=osx-x64 suffix=.dylib ;;
  esac
}

# With SKIFF_RELEASE, build/ is itself this machine's release build.
folder_of() {
  if [[ $1 == "$host_target" && ${SKIFF_RELEASE:-} ]]; then echo build; else echo "build/$1"; fi
}

# write_script FILE WORD...: a program that runs those words, and then its own arguments.
write_script() {
  local text
  text=$(printf '#!/usr/bin/env bash\nexec%s "$@"' "$(printf ' %q' "${@:2}")")
  [[ -e $1 && $(<"$1") == "$text" ]] && return
  mkdir -p "${1%/*}"
  echo "$text" >"$1"
  chmod +x "$1"
}

# tools_of TARGET: prints the start of the paths of its gcc, g++, ar and ranlib.
tools_of() {
  describe "$1"
  if [[ $compiler == gcc ]]; then
    echo "$(conda_environment "tools/environments/$1.yml")/bin/$triple-"
    return
  fi
  local folder zig
  folder=$(make_once tools/environments/zig.txt unpack_wheels)
  zig=(env ZIG_GLOBAL_CACHE_DIR="$cache/zig" ZIG_LOCAL_CACHE_DIR="$cache/zig" "$folder/ziglang/zig")
  # Zig adds debugging information and sanitizers unless it is told not to.
  local flags=(-target "$triple" -g0 -fno-sanitize=undefined)
  # Apple's math.h takes a part of float.h, and Zig's libc++ then never gives the rest.
  [[ $system == Darwin ]] && flags+=(-U__STRICT_ANSI__ -include float.h)
  write_script "$folder/$triple-gcc" "${zig[@]}" cc "${flags[@]}"
  write_script "$folder/$triple-g++" "${zig[@]}" c++ "${flags[@]}"
  write_script "$folder/$triple-ar" "${zig[@]}" ar
  write_script "$folder/$triple-ranlib" "${zig[@]}" ranlib
  echo "$folder/$triple-"
}

# runner_of TARGET: prints a program that runs the target's programs, or nothing if there is none.
runner_of() {
  local runner=$cache/runners/$1 sysroot wine
  case $1 in
    linux-x86_64)
      sysroot=$("$(tools_of "$1")gcc" -print-sysroot)
      write_script "$runner" "$PWD/tools/lib/run_on_glibc.sh" \
        "$(conda_environment tools/environments/patchelf.yml)/bin/patchelf" "$sysroot/lib64"
      ;;
    linux-musl-x86_64)
      [[ -e /lib/ld-musl-x86_64.so.1 ]] || fail "running $1 needs musl, such as Debian's package"
      write_script "$runner" env
      ;;
    linux-aarch64)
      local qemu
      qemu=$(conda_environment tools/environments/qemu.yml)/bin/qemu-execve-aarch64
      sysroot=$("$(tools_of "$1")gcc" -print-sysroot)
      write_script "$runner" env QEMU_EXECVE="$qemu" QEMU_LD_PREFIX="$sysroot" "$qemu"
      ;;
    windows-x86_64)
      wine=$(PATH=$PATH:/usr/lib/wine command -v wine64 wine | head -n 1) || true
      [[ $wine ]] || fail "running $1 needs Wine, such as Debian's package wine64"
      write_script "$runner" env LC_ALL=C.UTF-8 WINEPREFIX="$cache/wine" WINEDEBUG=-all "$wine"
      ;;
    *) return ;;
  esac
  echo "$runner"
}

# release_arguments TARGET: sets `arguments` to CMake's for a release.
release_arguments() {
  local tools helpers file=$cache/toolchains/$1.cmake
  tools=$(tools_of "$1")
  helpers=$(conda_environment tools/environments/release.yml)/bin
  describe "$1"
  mkdir -p "${file%/*}"
  {
    [[ $1 == "$host_target" ]] || printf 'set(CMAKE_SYSTEM_%s)\n' "NAME $system" "PROCESSOR $processor"
    printf 'set(CMAKE_%s "%s")\n' C_COMPILER "${tools}gcc" CXX_COMPILER "${tools}g++" \
      AR "${tools}ar" RANLIB "${tools}ranlib" ASM_NASM_COMPILER "$helpers/nasm"
    # With an assembler CMake insists on this tool, which nothing here calls.
    if [[ $system == Darwin ]]; then echo 'set(CMAKE_INSTALL_NAME_TOOL /bin/false)'; fi
  } >"$file.new"
  if cmp --silent "$file.new" "$file"; then rm "$file.new"; else mv "$file.new" "$file"; fi

  arguments=(--toolchain "$file" -DSKIFF_PROTOC="$helpers/protoc" -DSKIFF_SOURCE_CACHE="$cache/sources")
  [[ $1 == "$host_target" ]] || arguments+=(-DCMAKE_CROSSCOMPILING_EMULATOR="$cache/runners/$1")
  if [[ $compiler == gcc ]]; then
    arguments+=(-DSKIFF_STATIC_RUNTIME=ON)
  else
    local stripped=-s
    [[ $system == Darwin ]] && stripped+=' -Wl,-x' # There, -s leaves the local symbols.
    arguments+=(-DSKIFF_STANDALONE_COMMAND=ON -DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON
      "-DCMAKE_"{EXE,MODULE,SHARED}"_LINKER_FLAGS=$stripped -dynamic")
  fi
}

# build_for TARGET [CMAKE_TARGET...]
build_for() {
  local arguments folder
  folder=$(folder_of "$1")
  use_toolchain
  release_arguments "$1"
  configure_once "$folder" "${arguments[@]}"
  cmake --build "$folder" --parallel "$(nproc)" ${2:+--target "${@:2}"}
}
