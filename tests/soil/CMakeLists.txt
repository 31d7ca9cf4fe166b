rodasolo_test(soil rodasolo::builtin rodasolo::soil_state)
rodasolo_add_subfolders(NOT_IN_ENGINE sph)
