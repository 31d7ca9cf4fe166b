rodasolo_library(text PUBLIC rodasolo::base PRIVATE PkgConfig::libmagic protobuf::libprotobuf)
