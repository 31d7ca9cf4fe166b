# shellcheck shell=bash
# The GPU soil's part of ./dev.

# Runs on Mesa's lavapipe, which needs no graphics card, unless VK_DRIVER_FILES names another driver. The
# validation layer only prints its findings, so the output is searched for them.
test_gpu() {
  need mesa-vulkan-drivers vulkan-validationlayers vulkaninfo:vulkan-tools
  build bin/gpu_test
  local lavapipe=(/usr/share/vulkan/icd.d/lvp_icd*.json)
  export VK_DRIVER_FILES=${VK_DRIVER_FILES:-${lavapipe[0]}}
  export VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation
  export VK_LAYER_ENABLES=VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT
  # The loader silently skips a missing layer.
  vulkaninfo --summary 2>/dev/null | grep "^$VK_INSTANCE_LAYERS" >/dev/null ||
    fail "Vulkan finds no device in $VK_DRIVER_FILES, or no validation layer"
  # The dispatches are too small for lavapipe's own threads, so two halves run in parallel.
  export LP_NUM_THREADS=0
  local half='GpuRig*:GpuProgram*:*GpuLaw*' filters pids=() logs=() filter pid status=0
  filters=("$half" "-$half")
  (($# == 0)) || filters=('*')
  for filter in "${filters[@]}"; do
    logs+=("build/gpu-tests-${#logs[@]}.log")
    "$BUILD/bin/gpu_test" "--gtest_filter=$filter" "$@" >"${logs[-1]}" 2>&1 &
    pids+=($!)
  done
  for pid in "${pids[@]}"; do wait "$pid" || status=1; done
  cat "${logs[@]}"
  if grep -q 'Validation \(Error\|Warning\)' "${logs[@]}"; then
    fail "the validation layer found errors; they are in ${logs[*]}"
  fi
  return $status
}

bench_gpu() {
  build bin/rodasolo-gpu
  "$BUILD/bin/rodasolo-gpu" bench "$@"
}
