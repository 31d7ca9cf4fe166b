# shellcheck shell=bash
# Installs what a command of ./dev lacks: system packages with apt, and the rest under build/.

readonly VENV=build/venv
readonly XACRO_PACKAGES=(xacro==2.2.0 pyyaml==6.0.3)
readonly BUF_VERSION=1.76.0
readonly BUF_PREFIX=build/tools/buf-$BUF_VERSION
readonly BUF=$BUF_PREFIX/node_modules/.bin/buf

readonly CPP_LIBRARIES=(
  libgrpc++-dev libprotobuf-dev protobuf-compiler-grpc libabsl-dev libeigen3-dev libgdal-dev
  libdraco-dev libmeshoptimizer-dev libpugixml-dev nlohmann-json3-dev
  liburdfdom-dev libyaml-cpp-dev libcli11-dev libspdlog-dev libboost-dev
  libconsole-bridge-dev zlib1g-dev libssl-dev libhwy-dev libvulkan-dev libmagic-dev libcsv-dev
  libqhull-dev grpc-proto libgtest-dev libgmock-dev libbenchmark-dev
)

say() { echo "dev: $*" >&2; }

fail() {
  say "$@"
  exit 1
}

# Whether this distribution has the packages named here, in versions that work.
is_supported_system() {
  [[ -r /etc/os-release ]] || return 1
  local system
  # shellcheck source=/dev/null
  system=$(source /etc/os-release && echo "${ID-} ${VERSION_ID-}")
  [[ $system == "debian 12" || $system == "debian 13" || $system == "ubuntu 24.04" ]]
}

apt_install() {
  is_supported_system || fail "please install the equivalents of these Debian packages: $*" \
    "(automatic installation works only on Debian 12 and 13 and Ubuntu 24.04)"
  local as_root=()
  if ((EUID != 0)); then
    command -v sudo >/dev/null || fail "there is no sudo; as root, run: apt-get install $*"
    as_root=(sudo)
  fi
  say "installing with ${as_root[*]:+sudo }apt-get: $*"
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq -y --no-install-recommends "$@" >/dev/null
}

# need [PROGRAM:PACKAGE | PACKAGE]...
# A program may come from anywhere on PATH. A bare package is checked only where we could install
# it; elsewhere, CMake names the libraries that it cannot find.
need() {
  local item missing=() check_packages=false
  is_supported_system && check_packages=true
  for item in "$@"; do
    if [[ $item == *:* ]]; then
      command -v "${item%:*}" >/dev/null || missing+=("${item#*:}")
    elif $check_packages; then
      dpkg-query -W -f='${db:Status-Status}\n' "$item" 2>/dev/null | grep -x installed >/dev/null ||
        missing+=("$item")
    fi
  done
  ((${#missing[@]} == 0)) || apt_install "${missing[@]}"
}

need_cpp_tools() {
  need c++:build-essential cmake:cmake ninja:ninja-build pkg-config:pkg-config \
    protoc:protobuf-compiler glslangValidator:glslang-tools ccache mold "${CPP_LIBRARIES[@]}"
}

need_pip() {
  [[ -x $VENV/bin/pip && -x $VENV/bin/python ]] && return
  python3 -c 'import ensurepip' 2>/dev/null || apt_install python3-venv ca-certificates
  python3 -m venv --clear $VENV
}

# need_xacro BUILD
# Puts xacro where the programs in BUILD/bin look for it, and from where CMake installs it.
need_xacro() {
  local folder=$1/share/rodasolo/python
  local stamp=$folder.installed
  grep -qsx "${XACRO_PACKAGES[*]}" "$stamp" && return
  need_pip
  say "installing ${XACRO_PACKAGES[*]} in $folder"
  rm -rf "$folder"
  $VENV/bin/pip install --quiet --disable-pip-version-check --target "$folder" \
    "${XACRO_PACKAGES[@]}" && echo "${XACRO_PACKAGES[*]}" >"$stamp"
}

# need_venv EXTRA
# Installs the Python package, editable, with one of its extras. That generates its messages, so it
# is reinstalled whenever a .proto file changes.
need_venv() {
  need_pip
  local inputs stamp=$VENV/installed
  inputs=$(cat client/python/{pyproject.toml,hatch_build.py} proto/rodasolo/v1/*.proto | cksum)
  if [[ ! -d client/python/src/rodasolo/v1 ]] || ! grep -qsx "$inputs" $stamp; then
    echo "$inputs" >$stamp
  fi
  grep -qx "$1" $stamp && return
  say "installing client/python[$1] in $VENV"
  $VENV/bin/pip install --quiet --disable-pip-version-check --editable "client/python[$1]"
  echo "$1" >>$stamp
}

need_buf() {
  [[ -x $BUF ]] && return
  need npm:npm
  say "installing buf $BUF_VERSION in $BUF_PREFIX"
  npm install --silent --no-audit --no-fund --prefix $BUF_PREFIX @bufbuild/buf@$BUF_VERSION
}
