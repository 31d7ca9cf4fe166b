rodasolo_library(meshes PUBLIC rodasolo::terrain_files rodasolo::wire)
