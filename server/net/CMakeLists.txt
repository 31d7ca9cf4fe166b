# Several targets, so that an outside solver or client links only gRPC, protobuf and Eigen.
function(rodasolo_net_library name folder)
  file(GLOB sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}*.cc)
  add_library(rodasolo_${name} STATIC ${sources})
  add_library(rodasolo::${name} ALIAS rodasolo_${name})
  target_link_libraries(rodasolo_${name} ${ARGN})
  target_compile_features(rodasolo_${name} PUBLIC cxx_std_20)
endfunction()

rodasolo_net_library(rpc grpc/
  PUBLIC rodasolo::boundary Threads::Threads
  PRIVATE rodasolo::wire gRPC::grpc++ absl::synchronization
          OpenSSL::Crypto $<BUILD_INTERFACE:Boost::headers>)
rodasolo_net_library(solver remote_soil/ PUBLIC rodasolo::rpc rodasolo::wire PRIVATE rodasolo::stubs)
add_subdirectory(gateway)
rodasolo_net_library(net ""
  PUBLIC rodasolo::gateway rodasolo::solver rodasolo::sim rodasolo::scenario
  PRIVATE rodasolo::stubs absl::time OpenSSL::Crypto)
