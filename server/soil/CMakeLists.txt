rodasolo_library(soil PUBLIC rodasolo::contact absl::flat_hash_map PRIVATE hwy::hwy Threads::Threads)
# The GPU's back end is a target of its own, which the soils do not need.
get_target_property(sources rodasolo_soil SOURCES)
list(FILTER sources EXCLUDE REGEX "/hybrid/vulkan/[^/]+$")
set_target_properties(rodasolo_soil PROPERTIES SOURCES "${sources}")
add_subdirectory(hybrid/vulkan)
# Highway includes this file again for each SIMD target.
set_source_files_properties(hybrid/kernels.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
rodasolo_tune(soil)
