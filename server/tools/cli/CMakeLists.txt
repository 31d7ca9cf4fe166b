# What rodasolo-gpu shares: `main`, the flags of every link, and the `soil` subcommand.
set(shared main.cc outputs.cc shared_options.cc soil.cc soils.cc)
file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cc)
list(REMOVE_ITEM sources ${shared})
add_executable(rodasolo ${sources})
target_link_libraries(rodasolo PRIVATE rodasolo::command_line rodasolo::builtin rodasolo::rig spdlog::spdlog)
target_link_libraries(rodasolo PRIVATE rodasolo::sim rodasolo::terrain_files)
target_link_libraries(rodasolo PRIVATE rodasolo::check rodasolo::table)

add_library(rodasolo_command_line STATIC ${shared})
add_library(rodasolo::command_line ALIAS rodasolo_command_line)
target_link_libraries(rodasolo_command_line PUBLIC rodasolo::net PRIVATE rodasolo::builtin CLI11::CLI11)
# CLI11 runs once, and takes far longer to optimise than it could ever save.
set_source_files_properties(main.cc PROPERTIES
  COMPILE_OPTIONS -O0 COMPILE_DEFINITIONS RODASOLO_VERSION="${PROJECT_VERSION}")
