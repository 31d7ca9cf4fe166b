rodasolo_library(sim
  PUBLIC rodasolo::scenario rodasolo::wire
  PRIVATE rodasolo::vehicle absl::cleanup rodasolo::terrain_files ZLIB::ZLIB)
set_source_files_properties(saved/build.cc PROPERTIES
  COMPILE_DEFINITIONS RODASOLO_VERSION="${PROJECT_VERSION}")
rodasolo_tune(sim)
