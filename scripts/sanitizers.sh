# shellcheck shell=bash
# The parts of ./dev that run instrumented builds. Each has a tree of its own under build/.

need_sanitizer_venv() {
  need_venv test
  "$VENV/bin/pip" install --quiet --disable-pip-version-check -r tests/web/requirements.txt
}

# UBSan writes only to stderr, which a test may capture. So it aborts, and ASan reports that.
export_asan_options() {
  export UBSAN_OPTIONS=abort_on_error=1
  export ASAN_OPTIONS=handle_abort=1:allocator_may_return_null=1:quarantine_size_mb=64
}

# with_reports PRESET VARIABLE COMMAND...
# Fails if any process of the command reports an error, even one whose exit status no test checks.
with_reports() {
  local reports=$PWD/build/$1/reports status=0
  rm -rf "$reports"
  mkdir "$reports"
  export "$2=${!2-}:log_path=$reports/process"
  "${@:3}" || status=1
  if grep -rqE 'ERROR|SUMMARY' "$reports"; then
    cat "$reports"/*
    fail "a sanitizer found errors; its reports are in $reports"
  fi
  return $status
}

run_asan_suites() {
  local status=0
  run_ctest asan || status=1
  RODASOLO_BIN=$PWD/build/asan/bin/rodasolo "$VENV/bin/python" -m pytest \
    tests/python/service tests/web/test_gateway.py tests/web/test_http.py || status=1
  return $status
}

test_asan() {
  build_preset asan
  need_sanitizer_venv
  export_asan_options
  with_reports asan ASAN_OPTIONS run_asan_suites
}

# Only tests that make no gRPC call: the system's gRPC is not instrumented, and its locks give false
# races, which could not be suppressed without hiding real ones.
run_tsan_suites() {
  build/tsan/bin/base_test && build/tsan/bin/service_test &&
    build/tsan/bin/sim_test --gtest_filter='*Threads*' &&
    build/tsan/bin/sph_test --gtest_filter='*Threads*'
}

test_tsan() {
  build_preset tsan base_test service_test sim_test sph_test
  export TSAN_OPTIONS=halt_on_error=1:second_deadlock_stack=1
  with_reports tsan TSAN_OPTIONS run_tsan_suites
}

test_fuzz() {
  build_preset asan bin/rodasolo
  need_sanitizer_venv
  export_asan_options
  "$VENV/bin/python" tests/fuzz/fuzz.py build/asan/bin/rodasolo "$@"
}
