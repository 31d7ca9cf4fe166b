# The .cc files in the current folder, and in those subfolders that have no CMakeLists.txt.
function(rodasolo_glob_sources out)
  file(GLOB_RECURSE ${out} CONFIGURE_DEPENDS *.cc)
  file(GLOB_RECURSE lists RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
  foreach(list_file ${lists})
    cmake_path(GET list_file PARENT_PATH folder)
    file(GLOB_RECURSE others ${folder}/*.cc)
    list(REMOVE_ITEM ${out} ${others})
  endforeach()
  return(PROPAGATE ${out})
endfunction()

# Adds each direct subfolder that has a CMakeLists.txt. An engine-only build skips those named.
function(rodasolo_add_subfolders)
  cmake_parse_arguments(arg "" "" NOT_IN_ENGINE ${ARGN})
  file(GLOB lists CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
  foreach(list_file ${lists})
    cmake_path(GET list_file PARENT_PATH folder)
    if(NOT (RODASOLO_ENGINE_ONLY AND folder IN_LIST arg_NOT_IN_ENGINE))
      add_subdirectory(${folder})
    endif()
  endforeach()
endfunction()

# rodasolo_library(NAME [PUBLIC targets...] [PRIVATE targets...])
# Makes rodasolo::NAME from the current folder. It may use only the targets that it names.
function(rodasolo_library name)
  rodasolo_glob_sources(sources)
  add_library(rodasolo_${name} STATIC ${sources})
  if(NOT TARGET rodasolo::${name})
    add_library(rodasolo::${name} ALIAS rodasolo_${name})
  endif()
  target_include_directories(rodasolo_${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/server>)
  target_link_libraries(rodasolo_${name} ${ARGN})
endfunction()

# rodasolo_tune(NAME [INNER])
# Optimises code that a step runs; no option changes a result. INNER is for the many small functions
# of the solver and the narrow phase, which are fast only when inlined.
function(rodasolo_tune name)
  set(options -fno-trapping-math)
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    # Otherwise small structs are copied and cleared with `rep`, whose start-up costs 8% of a step.
    list(APPEND options -mstringop-strategy=libcall)
  endif()
  if(ARGV1 STREQUAL INNER AND NOT RODASOLO_SANITIZER)
    set_target_properties(rodasolo_${name} PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
    list(APPEND options -O3)
    if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
      list(APPEND options --param=inline-unit-growth=200 --param=large-function-growth=300
        --param=max-inline-insns-auto=80)
    endif()
  endif()
  target_compile_options(rodasolo_${name} PRIVATE "$<$<CONFIG:Release>:${options}>")
endfunction()

# rodasolo_test(NAME targets...)
# Makes the program NAME_test from the current folder.
function(rodasolo_test name)
  rodasolo_glob_sources(sources)
  add_executable(${name}_test ${sources})
  target_link_libraries(${name}_test PRIVATE rodasolo_test_support GTest::gmock_main ${ARGN})
  set(timeout 300)
  if(RODASOLO_SANITIZER)
    set(timeout 7200)  # Instrumented, Eigen is about a hundred times as slow.
  endif()
  gtest_discover_tests(${name}_test DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT ${timeout})
endfunction()
