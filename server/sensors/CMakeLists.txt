rodasolo_library(sensors PUBLIC rodasolo::collision)
rodasolo_tune(sensors INNER)
