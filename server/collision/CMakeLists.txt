rodasolo_library(collision PUBLIC rodasolo::boundary)
rodasolo_tune(collision INNER)
