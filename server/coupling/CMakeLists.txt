rodasolo_library(coupling PUBLIC rodasolo::boundary)
rodasolo_tune(coupling INNER)
