rodasolo_library(collision PUBLIC rodasolo::boundary PRIVATE PkgConfig::qhull)
rodasolo_tune(collision INNER)
