# An outside solver links this, so it must not use rodasolo::sim.
rodasolo_library(soil_service PUBLIC rodasolo::call rodasolo::wire)
