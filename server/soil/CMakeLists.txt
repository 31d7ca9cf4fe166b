rodasolo_library(soil PUBLIC rodasolo::boundary absl::flat_hash_map absl::inlined_vector
  PRIVATE rodasolo::soil_state hwy::hwy Threads::Threads)
add_subdirectory(sph/vulkan)
# Highway includes this file again for each SIMD target.
set_source_files_properties(sph/cpu/kernels.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
rodasolo_tune(soil)
