rodasolo_library(urdf PUBLIC rodasolo::meshes rodasolo::wire PRIVATE rodasolo::text PkgConfig::urdfdom pugixml::pugixml)
