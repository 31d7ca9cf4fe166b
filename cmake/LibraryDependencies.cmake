# What an outside solver or client links. It is installed, for find_package(rodasolo) to read.
find_package(Threads REQUIRED)
find_package(absl CONFIG REQUIRED)
find_package(Eigen3 3.4 CONFIG REQUIRED)

# Debian's protobuf has no CMake config; later ones have no working module.
find_package(Protobuf CONFIG QUIET)
if(NOT Protobuf_FOUND)
  find_package(Protobuf MODULE REQUIRED)
endif()

if(NOT RODASOLO_ENGINE_ONLY)
  find_package(OpenSSL REQUIRED)
  find_package(gRPC CONFIG REQUIRED)
endif()
