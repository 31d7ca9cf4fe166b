rodasolo_test(solver rodasolo::constraint_solver)
