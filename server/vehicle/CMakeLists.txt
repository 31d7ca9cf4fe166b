rodasolo_library(vehicle PUBLIC rodasolo::multibody rodasolo::coupling rodasolo::sensors
  PRIVATE absl::fixed_array)
rodasolo_tune(vehicle INNER)
