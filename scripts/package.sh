# shellcheck shell=bash
# ./dev package. The Dockerfile reads this file too.

readonly PACKAGES=build/packages

need_deb_tools() {
  need_cpp_tools
  need dpkg-shlibdeps:dpkg-dev file:file
}

package_debs() {
  need_deb_tools
  need_xacro "$BUILD"
  build bin/rodasolo bin/rodasolo-gpu rodasolo_client rodasolo_solver
  cpack --config "$BUILD/CPackConfig.cmake" -B "$BUILD/cpack" >/dev/null
  mv "$BUILD"/cpack/*.deb $PACKAGES
}

# The wheel is built from the source distribution, which proves that it is complete.
package_python() {
  need_venv package
  PATH=$PWD/$VENV/bin:$PATH python -m build -qq --no-isolation --outdir $PACKAGES client/python
}

# Unzipped in a Godot project, it makes addons/rodasolo.
package_addon() {
  local version zip
  version=$(sed -n 's/^CMAKE_PROJECT_VERSION:STATIC=//p' "$BUILD/CMakeCache.txt")
  zip=$PWD/$PACKAGES/rodasolo-godot-$version.zip
  (cd client/godot && cmake -E tar cf "$zip" --format=zip addons/rodasolo)
}

package() {
  rm -rf $PACKAGES
  mkdir -p $PACKAGES
  package_debs
  package_python
  package_addon
  ls -1 $PACKAGES/*
}
