rodasolo_library(child_process PUBLIC rodasolo::base)
