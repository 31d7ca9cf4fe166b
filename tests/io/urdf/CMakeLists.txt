rodasolo_test(urdf rodasolo::scenario rodasolo::meshes)
rodasolo_add_subfolders()
