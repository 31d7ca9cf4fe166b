# A program that links this object refuses terrain files, and so needs neither GDAL nor Draco.
add_library(rodasolo_no_terrain_files OBJECT readers.cc)
target_link_libraries(rodasolo_no_terrain_files PRIVATE rodasolo::terrain_files)
