rodasolo_library(yaml PUBLIC rodasolo::text rodasolo::wire PRIVATE yaml-cpp::yaml-cpp)
