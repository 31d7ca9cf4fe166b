# Each shader becomes a list of SPIR-V words, which a generated source file includes.
file(GLOB shaders CONFIGURE_DEPENDS shaders/*.comp)
file(GLOB shader_headers CONFIGURE_DEPENDS shaders/*.glsl)
set(arrays "")
set(rows "")
foreach(shader ${shaders})
  cmake_path(GET shader STEM name)
  add_custom_command(
    OUTPUT ${name}.inc
    COMMAND ${GLSLANG_PROGRAM} --quiet --target-env vulkan1.1 -I${PROJECT_SOURCE_DIR}/server
            -x -o ${name}.inc ${shader}
    DEPENDS ${shader} ${shader_headers} interface.h ../law.h
    VERBATIM)
  list(APPEND compiled ${name}.inc)
  string(APPEND arrays "constexpr uint32_t ${name}[] = {\n#include \"${name}.inc\"\n};\n")
  string(APPEND rows "{\"${name}\", ${name}}, ")
endforeach()
configure_file(shaders.cc.in shaders.cc @ONLY)

file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_library(rodasolo_soil_vulkan STATIC ${sources} ${CMAKE_CURRENT_BINARY_DIR}/shaders.cc)
list(TRANSFORM compiled PREPEND ${CMAKE_CURRENT_BINARY_DIR}/)
target_sources(rodasolo_soil_vulkan PRIVATE ${compiled})
add_library(rodasolo::soil_vulkan ALIAS rodasolo_soil_vulkan)
target_link_libraries(rodasolo_soil_vulkan
  PUBLIC rodasolo::soil PRIVATE Vulkan::Headers ${CMAKE_DL_LIBS})
# So that a change to a shader does not compile Vulkan-Hpp again.
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/shaders.cc
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
