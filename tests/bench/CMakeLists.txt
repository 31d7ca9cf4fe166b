file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_executable(rodasolo_bench ${sources})
target_include_directories(rodasolo_bench PRIVATE ..)
target_link_libraries(rodasolo_bench PRIVATE
  rodasolo::sim rodasolo::scenario rodasolo::builtin rodasolo::solver rodasolo::stubs
  benchmark::benchmark)
