add_subdirectory(rover)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS commands/*.cc console/*.cc run/*.cc)
add_executable(rodasolo ${sources})
target_link_libraries(rodasolo PRIVATE rodasolo::command_line rodasolo::builtin rodasolo::check
  rodasolo::inspection rodasolo::rig rodasolo::sim rodasolo::table rodasolo::terrain_files
  spdlog::spdlog)

# This folder's own files are shared with rodasolo-gpu: `main`, common flags and the `soil` command.
file(GLOB shared CONFIGURE_DEPENDS *.cc)
add_library(rodasolo_command_line STATIC ${shared})
add_library(rodasolo::command_line ALIAS rodasolo_command_line)
target_link_libraries(rodasolo_command_line PUBLIC rodasolo::net PRIVATE rodasolo::builtin CLI11::CLI11)
# CLI11 runs once, and takes far longer to optimise than it could ever save.
set_source_files_properties(main.cc PROPERTIES
  COMPILE_OPTIONS -O0 COMPILE_DEFINITIONS RODASOLO_VERSION="${PROJECT_VERSION}")
