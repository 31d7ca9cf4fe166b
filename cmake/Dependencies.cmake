include(${CMAKE_CURRENT_LIST_DIR}/LibraryDependencies.cmake)

find_package(Boost 1.74 CONFIG REQUIRED)
find_package(ZLIB REQUIRED)
find_package(hwy CONFIG REQUIRED)
# Only its headers are used. The loader is opened at run time, when a soil asks for a GPU.
find_package(Vulkan REQUIRED)
find_program(GLSLANG_PROGRAM glslangValidator REQUIRED)

find_package(yaml-cpp CONFIG REQUIRED)
if(NOT TARGET yaml-cpp::yaml-cpp)
  add_library(yaml-cpp::yaml-cpp ALIAS yaml-cpp)
endif()

# libcsv installs neither a CMake package nor a pkg-config file.
find_library(LIBCSV_LIBRARY csv REQUIRED)
add_library(libcsv::libcsv UNKNOWN IMPORTED)
set_target_properties(libcsv::libcsv PROPERTIES IMPORTED_LOCATION ${LIBCSV_LIBRARY})

find_package(PkgConfig REQUIRED)
# urdfdom logs through console_bridge, but its later releases do not pass that library on.
pkg_check_modules(urdfdom REQUIRED IMPORTED_TARGET urdfdom console_bridge)
pkg_check_modules(libmagic REQUIRED IMPORTED_TARGET libmagic>=5.40)
pkg_check_modules(qhull REQUIRED IMPORTED_TARGET qhull_r>=8.0)

if(NOT RODASOLO_ENGINE_ONLY)
  find_package(CLI11 CONFIG REQUIRED)
  find_package(spdlog CONFIG REQUIRED)
  find_package(GDAL CONFIG REQUIRED)
  find_package(meshoptimizer CONFIG REQUIRED)
  find_package(nlohmann_json 3.11 CONFIG REQUIRED)
  find_package(pugixml 1.11 CONFIG REQUIRED)
  pkg_check_modules(draco REQUIRED IMPORTED_TARGET draco)
endif()

if(RODASOLO_BUILD_TESTS)
  find_package(GTest CONFIG REQUIRED)
  find_package(benchmark CONFIG REQUIRED)
endif()
