rodasolo_test(soil rodasolo::builtin)
rodasolo_add_subfolders(NOT_IN_ENGINE sph)
