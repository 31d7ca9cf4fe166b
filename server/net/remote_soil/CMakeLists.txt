rodasolo_library(solver PUBLIC rodasolo::rpc rodasolo::soil_service PRIVATE rodasolo::stubs)
