# A program that links this refuses terrain files, and so needs neither GDAL nor Draco.
add_library(rodasolo_no_terrain_files STATIC readers.cc)
target_link_libraries(rodasolo_no_terrain_files PUBLIC rodasolo::collision PRIVATE rodasolo::terrain_files)
