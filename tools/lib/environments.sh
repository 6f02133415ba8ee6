# shellcheck shell=bash
# Makes the conda-forge and Python environments of tools/dev, outside the checkout.
# Each is named after a hash of its specification, so an edit gives a fresh one.

cache=${SKIFF_CACHE_DIR:-${XDG_CACHE_HOME:-$HOME/.cache}/skiff}

say() { printf '\033[1m==> %s\033[0m\n' "$*" >&2; }

fail() {
  printf 'tools/dev: %s\n' "$*" >&2
  exit 1
}

# make_once SPECIFICATION CREATE: prints the environment's folder, having run
# `CREATE SPECIFICATION FOLDER` unless an earlier call finished.
make_once() {
  local specification=$1 create=$2 name folder
  name=$(basename "${specification%.*}")
  folder=$cache/$name-$(sha256sum <"$specification" | cut -c1-12)
  mkdir -p "$cache"
  (
    flock 9
    [[ -e $folder/.complete ]] && exit
    say "Installing $name into $folder"
    rm -rf "$folder"
    "$create" "$specification" "$folder" >&2 9>&- || fail "could not install $specification"
    touch "$folder/.complete"
  ) 9>"$folder.lock" || exit
  echo "$folder"
}

create_with_rattler() {
  local packages=$cache/py-rattler
  [[ -d $packages/rattler ]] ||
    python3 -m pip install --quiet --target "$packages" py-rattler pyyaml ||
    fail "found no micromamba, mamba or conda, and pip could not install py-rattler in their place.
Install micromamba (https://mamba.readthedocs.io), or Python 3 with pip, and run this again."
  PYTHONPATH=$packages python3 "$(dirname "${BASH_SOURCE[0]}")/create_environment.py" "$1" "$2"
}

create_conda_environment() {
  if command -v micromamba >/dev/null; then
    micromamba create --yes --quiet --file "$1" --prefix "$2"
  elif command -v mamba >/dev/null; then
    mamba env create --yes --quiet --file "$1" --prefix "$2"
  elif command -v conda >/dev/null; then
    conda env create --quiet --file "$1" --prefix "$2"
  else
    create_with_rattler "$1" "$2"
  fi
}

create_python_environment() {
  local base
  base=$(conda_environment tools/environments/python.yml) &&
    "$base/bin/uv" venv --quiet --python "$base/bin/python" "$2" &&
    "$base/bin/uv" pip install --quiet --python "$2/bin/python" --requirements "$1"
}

conda_environment() { make_once "$1" create_conda_environment; }

# python_environment NAME: a virtual environment with tools/environments/NAME.txt.
python_environment() { make_once "tools/environments/$1.txt" create_python_environment; }

unpack_wheels() {
  local base
  base=$(conda_environment tools/environments/python.yml) &&
    "$base/bin/uv" pip install --quiet --python "$base/bin/python" --no-deps --target "$2" \
      --requirements "$1" "${@:3}"
}

# The folder in which the wheels of tools/environments/wheels.txt lie unpacked.
wheels_folder() { make_once tools/environments/wheels.txt unpack_wheels; }

# Unpacks packages for Arm64 from this machine's Debian mirror, without installing them.
unpack_arm64_packages() {
  local packages package link
  local apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o APT::Sandbox::User=root
    -o Dir::State="$2/apt" -o Dir::State::status=/dev/null -o Dir::Cache="$2/apt")
  mapfile -t packages < <(grep -v '^#' "$1")
  mkdir -p "$2/apt/lists/partial"
  # Another source of the machine's may have nothing for Arm64.
  "${apt[@]}" update || true
  (cd "$2/apt" && "${apt[@]}" download "${packages[@]}") || return
  for package in "$2"/apt/*.deb; do dpkg-deb --extract "$package" "$2"; done
  find "$2" -lname '/*' | while read -r link; do ln -sfn "$2$(readlink "$link")" "$link"; done
}

# Puts the compilers and SDKs of environment.yml on PATH.
use_toolchain() {
  toolchain=$(conda_environment environment.yml)
  export PATH=$toolchain/bin:$toolchain/lib/dotnet:$PATH
  export CC=$toolchain/bin/gcc CXX=$toolchain/bin/g++ CMAKE_PREFIX_PATH=$toolchain
  export JAVA_HOME=$toolchain/lib/jvm DOTNET_ROOT=$toolchain/lib/dotnet
  export DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1
  export CCACHE_DIR=${CCACHE_DIR:-$cache/ccache} CCACHE_BASEDIR=$PWD CCACHE_NOHASHDIR=1
  export CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime
  # conda-forge's JDK has its own list of authorities, without any that this machine has added.
  local authorities
  for authorities in /etc/ssl/certs/java/cacerts /etc/pki/java/cacerts; do
    if [[ -e $authorities && ${MAVEN_OPTS:-} != *trustStore* ]]; then
      export MAVEN_OPTS="${MAVEN_OPTS:-} -Djavax.net.ssl.trustStore=$authorities"
    fi
  done
}
