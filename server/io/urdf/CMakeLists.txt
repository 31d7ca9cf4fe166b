rodasolo_library(urdf PUBLIC rodasolo::meshes rodasolo::wire PRIVATE rodasolo::text PkgConfig::urdfdom)

# The program expands xacro with the Python client's script, which ros/xacro.cc includes as text.
set(expander ${PROJECT_SOURCE_DIR}/client/python/src/rodasolo/_urdf/expander.py)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${expander})
file(READ ${expander} script)
file(CONFIGURE OUTPUT generated/xacro_expander.inc CONTENT "R\"python(@script@)python\"" @ONLY)
target_include_directories(rodasolo_urdf PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
