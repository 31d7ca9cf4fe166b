# The readers of elevation and mesh files, which are all that needs GDAL, Draco and a child process.
if(RODASOLO_ENGINE_ONLY)
  add_library(rodasolo_terrain_files STATIC unavailable/readers.cc)
  add_library(rodasolo::terrain_files ALIAS rodasolo_terrain_files)
  target_link_libraries(rodasolo_terrain_files PUBLIC rodasolo::collision)
else()
  # A program with the property NO_TERRAIN_FILES links the stand-ins instead.
  add_library(rodasolo_chosen_terrain_files INTERFACE)
  add_library(rodasolo::terrain_files ALIAS rodasolo_chosen_terrain_files)
  target_link_libraries(rodasolo_chosen_terrain_files INTERFACE
    $<IF:$<BOOL:$<TARGET_PROPERTY:NO_TERRAIN_FILES>>,rodasolo_no_terrain_files,rodasolo_terrain_files>)
  rodasolo_library(terrain_files PUBLIC rodasolo::collision PRIVATE GDAL::GDAL)
  target_link_libraries(rodasolo_terrain_files PRIVATE rodasolo::child_process rodasolo::text
    PkgConfig::draco meshoptimizer::meshoptimizer nlohmann_json::nlohmann_json pugixml::pugixml)
  add_subdirectory(unavailable)
endif()
