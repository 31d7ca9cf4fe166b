file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_executable(rodasolo-gpu ${sources})
target_link_libraries(rodasolo-gpu PRIVATE rodasolo::command_line rodasolo::builtin rodasolo::sim
  rodasolo::soil_vulkan rodasolo_no_terrain_files)
