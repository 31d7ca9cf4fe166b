# `cpack` makes three Debian packages, so that a solver's machine needs none of the server's libraries.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Rodasolo authors" CACHE STRING "The packages' maintainer")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Co-simulation server for planetary and off-road rovers")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)

set(CPACK_DEBIAN_PROGRAM_PACKAGE_NAME rodasolo)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_RECOMMENDS python3)  # For xacro files.
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SUGGESTS "libvulkan1, mesa-vulkan-drivers | vulkan-icd")
set(CPACK_DEBIAN_PROGRAM_DESCRIPTION "The rodasolo program, its examples and its .proto files.")

set(CPACK_DEBIAN_GPU_PACKAGE_NAME rodasolo-gpu)
set(CPACK_DEBIAN_GPU_PACKAGE_SECTION science)
set(CPACK_DEBIAN_GPU_PACKAGE_SHLIBDEPS ON)
# The loader is opened at run time, so it is not among the libraries that the program names.
set(CPACK_DEBIAN_GPU_PACKAGE_DEPENDS libvulkan1)
set(CPACK_DEBIAN_GPU_PACKAGE_RECOMMENDS "mesa-vulkan-drivers | vulkan-icd")
set(CPACK_DEBIAN_GPU_DESCRIPTION "The particle soil on a GPU, as an external solver.")

set(CPACK_DEBIAN_LIBRARIES_PACKAGE_NAME librodasolo-dev)
set(CPACK_DEBIAN_LIBRARIES_PACKAGE_SECTION libdevel)
# Static libraries name no dependencies. These are LibraryDependencies.cmake's; gRPC's own config
# fails without its plugin.
set(CPACK_DEBIAN_LIBRARIES_PACKAGE_DEPENDS
    "libabsl-dev, libeigen3-dev, libssl-dev, libprotobuf-dev, libgrpc++-dev, protobuf-compiler-grpc")
set(CPACK_DEBIAN_LIBRARIES_DESCRIPTION "C++ libraries for writing a soil solver or a client.")

include(CPack)
