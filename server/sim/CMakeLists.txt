rodasolo_library(sim
  PUBLIC rodasolo::scenario rodasolo::snapshot rodasolo::wire
  PRIVATE rodasolo::vehicle rodasolo::meshes rodasolo::terrain_files absl::cleanup)
rodasolo_tune(sim)
