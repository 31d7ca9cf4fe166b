rodasolo_library(workbook PUBLIC rodasolo::base PRIVATE rodasolo::child_process GDAL::GDAL)
