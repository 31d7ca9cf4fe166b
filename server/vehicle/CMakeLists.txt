rodasolo_library(vehicle PUBLIC rodasolo::multibody rodasolo::coupling rodasolo::sensors)
rodasolo_tune(vehicle INNER)
