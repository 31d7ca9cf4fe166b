# The viewer's files become a source file, so that the program serves them wherever it is copied.
set(viewer ${PROJECT_SOURCE_DIR}/client/web/public)
file(GLOB_RECURSE viewer_files CONFIGURE_DEPENDS ${viewer}/*)
list(FILTER viewer_files EXCLUDE REGEX "\\.d\\.ts$")
set(embedded ${CMAKE_CURRENT_BINARY_DIR}/viewer_files.cc)
add_custom_command(
  OUTPUT ${embedded}
  COMMAND ${CMAKE_COMMAND} -DROOT=${viewer} "-DFILES=${viewer_files}" -DOUTPUT=${embedded}
          -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
  DEPENDS embed.cmake ${viewer_files}
  VERBATIM)
add_library(rodasolo_viewer_files STATIC ${embedded})
target_include_directories(rodasolo_viewer_files PRIVATE ${PROJECT_SOURCE_DIR}/server)
set_target_properties(rodasolo_viewer_files PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

rodasolo_library(gateway
  PUBLIC rodasolo::rpc
  PRIVATE rodasolo::wire rodasolo_viewer_files gRPC::grpc++ Boost::headers OpenSSL::SSL)
# Beast takes twice as long to compile at -O2, and its time goes to system calls anyway.
set_source_files_properties(connection.cc transport.cc
  PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)
