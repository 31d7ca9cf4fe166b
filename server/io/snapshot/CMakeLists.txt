rodasolo_library(snapshot PUBLIC rodasolo::scenario rodasolo::wire PRIVATE rodasolo::vehicle ZLIB::ZLIB)
set_source_files_properties(build.cc PROPERTIES
  COMPILE_DEFINITIONS RODASOLO_VERSION="${PROJECT_VERSION}")
