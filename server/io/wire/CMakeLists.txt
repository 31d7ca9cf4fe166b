rodasolo_library(wire PUBLIC rodasolo::boundary rodasolo::messages)
