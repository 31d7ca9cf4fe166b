add_library(rodasolo_client STATIC
  rodasolo/client.cc rodasolo/recording.cc rodasolo/remote_simulation.cc)
add_library(rodasolo::client ALIAS rodasolo_client)
target_compile_features(rodasolo_client PUBLIC cxx_std_20)
target_include_directories(rodasolo_client PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
target_link_libraries(rodasolo_client
  PUBLIC rodasolo::boundary rodasolo::messages
  PRIVATE rodasolo::rpc rodasolo::wire rodasolo::stubs)

# This header is the solver library's.
target_sources(rodasolo_solver PRIVATE rodasolo/solver.h)
target_include_directories(rodasolo_solver INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
