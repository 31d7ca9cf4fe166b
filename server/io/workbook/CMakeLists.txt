rodasolo_library(workbook PUBLIC rodasolo::base PRIVATE GDAL::GDAL)
