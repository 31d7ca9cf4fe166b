# The RPC handlers and the lifetimes of simulations. No target here links gRPC or Boost.
rodasolo_add_subfolders()
rodasolo_library(service
  PUBLIC rodasolo::soil_service rodasolo::sim rodasolo::scenario
  PRIVATE absl::time OpenSSL::Crypto yaml-cpp::yaml-cpp)
