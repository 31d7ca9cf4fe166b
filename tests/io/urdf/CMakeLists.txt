rodasolo_test(urdf rodasolo::scenario)
