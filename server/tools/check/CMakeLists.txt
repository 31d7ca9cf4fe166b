rodasolo_library(check PUBLIC rodasolo::boundary PRIVATE rodasolo::sim)
