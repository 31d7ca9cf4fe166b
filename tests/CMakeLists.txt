include(GoogleTest)

add_library(rodasolo_test_support STATIC support/files.cc support/process.cc)
target_include_directories(rodasolo_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(rodasolo_test_support PUBLIC GTest::gmock rodasolo::boundary)
target_compile_definitions(rodasolo_test_support PRIVATE RODASOLO_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
# Test code compiles faster this way; what it tests is built as it ships.
target_compile_options(rodasolo_test_support INTERFACE $<$<CONFIG:Release>:-O1> ${RODASOLO_TEST_OPTIONS})

add_library(rodasolo_test_run STATIC support/test_run.cc)
target_link_libraries(rodasolo_test_run PUBLIC rodasolo_test_support rodasolo::sim rodasolo::builtin)

rodasolo_add_subfolders(NOT_IN_ENGINE bench net released service tools)
