# The parts of `rodasolo rover`.
rodasolo_library(inspection PUBLIC rodasolo::vehicle rodasolo::wire PRIVATE rodasolo::sim)
