rodasolo_library(dynamics PUBLIC rodasolo::boundary rodasolo::coupling rodasolo::collision)
rodasolo_tune(dynamics INNER)
