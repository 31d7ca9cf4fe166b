rodasolo_test(terrain_files rodasolo_test_run rodasolo::sim rodasolo::terrain_files
  rodasolo::child_process GDAL::GDAL)
add_dependencies(terrain_files_test rodasolo)
