# The parts of `rodasolo rover`.
rodasolo_library(inspection PUBLIC rodasolo::vehicle PRIVATE rodasolo::sim)
