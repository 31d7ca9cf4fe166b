rodasolo_library(scenario PUBLIC rodasolo::yaml PRIVATE rodasolo::meshes rodasolo::urdf)

# Each file of presets/ becomes a {name, text} row that presets.cc includes.
file(GLOB presets CONFIGURE_DEPENDS presets/*.yaml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${presets})
set(rows "")
foreach(preset ${presets})
  cmake_path(GET preset STEM name)
  file(READ ${preset} text)
  string(APPEND rows "{\"${name}\", R\"yaml(${text})yaml\"},\n")
endforeach()
file(CONFIGURE OUTPUT generated/preset_files.inc CONTENT "@rows@" @ONLY)
target_include_directories(rodasolo_scenario PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
