# It needs a Vulkan device, so CTest does not list it; ./dev test gpu runs it. Like rodasolo-gpu, it
# links no GDAL, so the two can be copied to a machine that has a graphics card.
file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_executable(gpu_test ${sources} ../../soil/sph/continuum_test.cc)
target_link_libraries(gpu_test PRIVATE rodasolo_test_support GTest::gmock_main
  rodasolo::builtin rodasolo::soil_vulkan rodasolo::sim rodasolo::rig rodasolo::check rodasolo::solver)
set_target_properties(gpu_test PROPERTIES NO_TERRAIN_FILES ON)
add_dependencies(gpu_test rodasolo-gpu)
