rodasolo_library(multibody PUBLIC rodasolo::collision rodasolo::constraint_solver)
rodasolo_tune(multibody INNER)
