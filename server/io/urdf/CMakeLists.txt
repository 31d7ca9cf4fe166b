rodasolo_library(urdf PUBLIC rodasolo::wire PRIVATE rodasolo::text PkgConfig::urdfdom)
