rodasolo_library(builtin PUBLIC rodasolo::soil rodasolo::messages
                 PRIVATE rodasolo::soil_vulkan rodasolo::scenario rodasolo::terrain_files rodasolo::wire)
