rodasolo_library(boundary PUBLIC rodasolo::base)
rodasolo_tune(boundary)
