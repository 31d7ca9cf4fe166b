# The transports are separate targets, so that an outside solver or client links only gRPC, protobuf
# and Eigen. This one assembles the server.
rodasolo_add_subfolders()
rodasolo_library(net
  PUBLIC rodasolo::gateway rodasolo::solver rodasolo::service PRIVATE rodasolo::stubs)
