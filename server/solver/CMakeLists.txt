# rodasolo::solver is the public library for outside soil solvers.
rodasolo_library(constraint_solver PUBLIC rodasolo::base)
rodasolo_tune(constraint_solver INNER)
