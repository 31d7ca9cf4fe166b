rodasolo_library(base PUBLIC Eigen3::Eigen absl::status absl::statusor absl::strings absl::str_format
  absl::function_ref PRIVATE absl::cord Threads::Threads)
target_compile_definitions(rodasolo_base INTERFACE EIGEN_MAX_STATIC_ALIGN_BYTES=16)  # See math.h.
rodasolo_tune(base)
