rodasolo_library(table PUBLIC rodasolo::base PRIVATE libcsv::libcsv)
