cmake_minimum_required(VERSION 3.25)
project(rodasolo VERSION 0.1.0 LANGUAGES C CXX)

option(RODASOLO_BUILD_TESTS "Build the tests and the benchmarks" ON)
option(RODASOLO_ENGINE_ONLY "Build only server/base to server/sim, with no gRPC, GDAL or Draco" OFF)

include(cmake/Toolchain.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Targets.cmake)

add_subdirectory(proto)
include(cmake/Sanitizers.cmake)
add_subdirectory(server)
if(NOT RODASOLO_ENGINE_ONLY)
  add_subdirectory(client/cpp)
  add_subdirectory(examples/cpp)
endif()
include(cmake/ListTargets.cmake)

if(PROJECT_IS_TOP_LEVEL AND NOT RODASOLO_ENGINE_ONLY)
  include(cmake/Install.cmake)
  include(cmake/Packaging.cmake)
endif()

if(RODASOLO_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
