# shellcheck shell=bash
# ./dev test deploy. It needs no container engine and no image registry: buildah builds the images on
# a base that is made from this machine's own apt source, and runs them in a chroot.

readonly DEPLOY_CACHE=${XDG_CACHE_HOME:-$HOME/.cache}/rodasolo

# make_debian_root TARGET [MMDEBSTRAP ARG...]
# A minimal copy of this system's release, with the same apt and pip settings.
make_debian_root() {
  need mmdebstrap:mmdebstrap
  local suite source settings
  # shellcheck source=/dev/null
  suite=$(source /etc/os-release && echo "$VERSION_CODENAME")
  apt-get indextargets | grep . >/dev/null || apt_install mmdebstrap
  # shellcheck disable=SC2016
  source=$(apt-get indextargets --format '$(REPO_URI)' "Release: $suite" 'Component: main' | sed -n 1p)
  [[ -n $source ]] || fail "apt has no source for $suite; name a base image in RODASOLO_BASE"
  settings=$(apt-config dump --format '%f "%v";%n' Acquire | sed -nE '/::(Check-|Proxy)/p')
  # shellcheck disable=SC2016
  mmdebstrap --quiet --variant=minbase ${settings:+"--aptopt=$settings"} "${@:2}" \
    --dpkgopt=force-unsafe-io \
    --customize-hook='for path in /etc/pip.conf /usr/local/share/ca-certificates; do
      if [ -e $path ]; then cp -rL --parents $path "$1"; fi; done' \
    "$suite" "$1" "deb $source $suite main"
}

# Gives buildah a private store, which caches layers between runs.
need_buildah() {
  need buildah:buildah ip:iproute2
  local driver
  for driver in overlay vfs; do
    export CONTAINERS_STORAGE_CONF=$DEPLOY_CACHE/$driver.conf
    mkdir -p "$DEPLOY_CACHE"
    printf '[storage]\ndriver = "%s"\ngraphroot = "%s"\nrunroot = "%s"\n' \
      $driver "$DEPLOY_CACHE/$driver" "$DEPLOY_CACHE/$driver-run" >"$CONTAINERS_STORAGE_CONF"
    if buildah images &>/dev/null; then break; fi
  done
  export BUILDAH_ISOLATION=chroot BUILDAH_FORMAT=docker # OCI's format has no health check.
}

need_base_image() {
  [[ -z ${RODASOLO_BASE-} ]] || return 0
  RODASOLO_BASE=localhost/rodasolo-base
  if buildah inspect --type image $RODASOLO_BASE &>/dev/null; then return; fi
  say "making $RODASOLO_BASE"
  local container
  make_debian_root "$DEPLOY_CACHE/base.tar"
  container=$(buildah from scratch)
  buildah add --quiet "$container" "$DEPLOY_CACHE/base.tar" /
  buildah config --env PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin "$container"
  buildah commit --quiet --rm "$container" $RODASOLO_BASE >/dev/null
  rm "$DEPLOY_CACHE/base.tar"
}

# build_image NAME BUILDAH_ARG...
build_image() {
  say "building the image $1; the log is build/$1.log"
  buildah build --layers --build-arg BASE="$RODASOLO_BASE" --tag "localhost/$1" "${@:2}" \
    >"build/$1.log" 2>&1 || { tail -n 40 "build/$1.log"; fail "the image $1 did not build"; }
}

# The image's compiler shares this machine's ccache, so what was just built is not built again.
build_images() {
  need_buildah
  need_base_image
  build_image rodasolo --file deploy/Dockerfile \
    --volume "$(ccache --get-config cache_dir):/mnt/ccache" --build-arg CCACHE_DIR=/mnt/ccache \
    --build-arg CCACHE_MAXSIZE="$(ccache --get-config max_size)" --build-arg LANG="${LANG-}" .
  build_image rodasolo-python --file deploy/Dockerfile --target python .
  mkdir -p build/outside
  dpkg-deb --field "$PACKAGES"/librodasolo-dev_*.deb Depends >build/outside/depends
  build_image rodasolo-outside --file tests/deploy/outside.Dockerfile build/outside
}

# pytest_deploy FOLDER LAUNCHER [PYTEST ARG...]
# The arguments may select no test in a folder, which pytest reports as exit status 5.
pytest_deploy() {
  local as_root=()
  ((EUID == 0)) || as_root=(buildah unshare)
  # shellcheck disable=SC2086
  PYTHONPATH=$PWD/tests/deploy "${as_root[@]}" $2 "$VENV/bin/python" -m pytest \
    -o testpaths="tests/deploy/$1" -o timeout=900 "${@:3}" || (($? == 5))
}

test_deploy() {
  package >/dev/null
  build_images
  need git:git
  need_venv test
  "$VENV/bin/pip" install --quiet --disable-pip-version-check -r tests/deploy/requirements.txt
  local status=0
  pytest_deploy packages env "$@" || status=1
  # In a network namespace, the images can open their real ports, and nothing else can reach them.
  pytest_deploy images "unshare --net" "$@" || status=1
  return $status
}
