rodasolo_library(rpc
  PUBLIC rodasolo::call Threads::Threads
  PRIVATE rodasolo::wire gRPC::grpc++ absl::synchronization OpenSSL::Crypto
          $<BUILD_INTERFACE:Boost::headers>)

# gRPC's health and reflection messages. Their package and path get a prefix, so that they cannot
# clash with a copy in a program that links this library. They are generated when CMake configures,
# so that the linters find the headers without a build.
find_path(GRPC_PROTO_DIR grpc/health/v1/health.proto PATHS /usr/share/grpc-proto REQUIRED
  DOC "gRPC's standard .proto files, from the grpc-proto package")
get_target_property(protoc protobuf::protoc LOCATION)
set(out ${CMAKE_CURRENT_BINARY_DIR}/generated)
foreach(stem grpc/health/v1/health grpc/reflection/v1/reflection)
  file(READ ${GRPC_PROTO_DIR}/${stem}.proto text)
  string(REPLACE "\npackage grpc." "\npackage rodasolo.standard.grpc." text "${text}")
  set(copy ${out}/rodasolo/standard/${stem})
  file(WRITE ${copy}.proto "${text}")
  execute_process(COMMAND ${protoc} -I ${out} --cpp_out=${out} ${copy}.proto COMMAND_ERROR_IS_FATAL ANY)
  target_sources(rodasolo_rpc PRIVATE ${copy}.pb.cc)
  set_source_files_properties(${copy}.pb.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endforeach()
target_include_directories(rodasolo_rpc SYSTEM PUBLIC $<BUILD_INTERFACE:${out}>)
