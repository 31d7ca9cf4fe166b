rodasolo_test(urdf rodasolo::scenario rodasolo::meshes)
add_subdirectory(end_to_end)
