# shellcheck shell=bash
# The GPU soil's part of ./dev.

# On Mesa's lavapipe, which needs no graphics card, unless VK_DRIVER_FILES names another driver. The
# validation layer only prints its findings, so the output is searched for them.
test_gpu() {
  need mesa-vulkan-drivers vulkan-validationlayers vulkaninfo:vulkan-tools
  build bin/gpu_test
  local lavapipe=(/usr/share/vulkan/icd.d/lvp_icd*.json) log=build/gpu-tests.log
  export VK_DRIVER_FILES=${VK_DRIVER_FILES:-${lavapipe[0]}}
  export VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation
  export VK_LAYER_ENABLES=VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT
  # The loader passes over a layer that is missing.
  vulkaninfo --summary 2>/dev/null | grep "^$VK_INSTANCE_LAYERS" >/dev/null ||
    fail "Vulkan finds no device in $VK_DRIVER_FILES, or no validation layer"
  "$BUILD/bin/gpu_test" "$@" 2>&1 | tee $log
  if grep -q 'Validation \(Error\|Warning\)' $log; then
    fail "the validation layer found faults; they are in $log"
  fi
}

bench_gpu() {
  build bin/rodasolo-gpu
  "$BUILD/bin/rodasolo-gpu" bench "$@"
}
