file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_executable(rodasolo-gpu ${sources})
# no_terrain_files.cc stands in for terrain_files, so the linker takes neither GDAL nor assimp.
target_link_libraries(rodasolo-gpu PRIVATE rodasolo::command_line rodasolo::builtin rodasolo::sim
  rodasolo::soil_vulkan rodasolo::terrain_files)
