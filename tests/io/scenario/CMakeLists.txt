rodasolo_test(scenario rodasolo::scenario rodasolo::meshes)
