file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_executable(rodasolo-gpu ${sources})
target_link_libraries(rodasolo-gpu PRIVATE rodasolo::command_line rodasolo::builtin rodasolo::sim
  rodasolo::soil_vulkan)
set_target_properties(rodasolo-gpu PROPERTIES NO_TERRAIN_FILES ON)
