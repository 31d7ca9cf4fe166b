rodasolo_test(urdf rodasolo::scenario rodasolo::meshes)
