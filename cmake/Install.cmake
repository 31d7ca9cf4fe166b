# What `cmake --install` installs: the programs, and the libraries of an outside solver or client.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set_target_properties(rodasolo rodasolo-gpu PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS rodasolo COMPONENT program)
install(DIRECTORY examples/ DESTINATION ${CMAKE_INSTALL_DATADIR}/rodasolo/examples
        COMPONENT program PATTERN __pycache__ EXCLUDE)
install(DIRECTORY proto/rodasolo DESTINATION ${CMAKE_INSTALL_DATADIR}/rodasolo/proto
        COMPONENT program)
# ./dev puts xacro and PyYAML here, with their licences, and the program looks for them at this path
# from its prefix. Without their compiled parts they suit any version of Python.
install(DIRECTORY ${PROJECT_BINARY_DIR}/share/rodasolo/python DESTINATION share/rodasolo OPTIONAL
        COMPONENT program PATTERN __pycache__ EXCLUDE PATTERN *.so EXCLUDE PATTERN bin EXCLUDE)
# The program holds the viewer, and so the viewer's libraries.
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright COMPONENT program)
install(FILES client/web/public/vendor/LICENSES.txt DESTINATION ${CMAKE_INSTALL_DOCDIR}
        RENAME viewer-licenses.txt COMPONENT program)

install(TARGETS rodasolo-gpu COMPONENT gpu)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/rodasolo-gpu
        RENAME copyright COMPONENT gpu)

# Every header goes under include/rodasolo, since names such as net/ are not ours to take.
set(headers ${CMAKE_INSTALL_INCLUDEDIR}/rodasolo)
foreach(name client solver rpc soil_service call wire boundary base stubs messages)
  set_target_properties(rodasolo_${name} PROPERTIES EXPORT_NAME ${name})
  target_compile_features(rodasolo_${name} INTERFACE cxx_std_20)
  install(TARGETS rodasolo_${name} EXPORT rodasolo COMPONENT libraries
          INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR} ${headers})
endforeach()
install(DIRECTORY client/cpp/rodasolo/ server/base server/boundary DESTINATION ${headers}
        COMPONENT libraries FILES_MATCHING PATTERN *.h PATTERN connection.h EXCLUDE
        PATTERN recording_errors.h EXCLUDE)
install(DIRECTORY server/net/grpc server/net/remote_soil DESTINATION ${headers}/net
        COMPONENT libraries FILES_MATCHING PATTERN *.h PATTERN health_service.h EXCLUDE)
install(DIRECTORY server/service/call server/service/soil DESTINATION ${headers}/service
        COMPONENT libraries FILES_MATCHING PATTERN *.h)
install(DIRECTORY server/io/wire DESTINATION ${headers}/io
        COMPONENT libraries FILES_MATCHING PATTERN *.h)
install(DIRECTORY ${PROJECT_BINARY_DIR}/proto/rodasolo/v1 DESTINATION ${headers}
        COMPONENT libraries FILES_MATCHING PATTERN *.h)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/librodasolo-dev
        RENAME copyright COMPONENT libraries)

set(config ${CMAKE_INSTALL_LIBDIR}/cmake/rodasolo)
install(EXPORT rodasolo NAMESPACE rodasolo:: FILE rodasolo-targets.cmake DESTINATION ${config}
        COMPONENT libraries)
write_basic_package_version_file(rodasolo-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/rodasolo-config.cmake cmake/LibraryDependencies.cmake
              ${PROJECT_BINARY_DIR}/rodasolo-config-version.cmake
        DESTINATION ${config} COMPONENT libraries)
