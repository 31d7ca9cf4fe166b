# shellcheck shell=bash
# Pins the public names of a release. docs/compatibility.md has the promises and the steps.

readonly RELEASED_SCHEMA=tests/released/schema.binpb

run_pinning() {
  PYTHONPATH=tests/python:tests/python/service:tests/web RODASOLO_BIN=$PWD/$BUILD/bin/rodasolo \
    "$VENV/bin/python" "$@"
}

# pin [FOLDER]
# Each pin is checked before it is renewed, so that renewing can only add.
pin() {
  lint_proto
  build bin/rodasolo
  need_venv test
  need_godot
  run_pinning -m pytest -q tests/python/released/test_interface.py
  run_pinning tests/python/released/interface_facts.py
  run_pinning tests/python/released/python_api.py
  run_pinning tests/godot/addon_api.py
  "$BUF" build proto --exclude-source-info --output $RELEASED_SCHEMA
  (($# == 0)) || run_pinning tests/python/released/stored_files.py "$1"
}
