# The messages are one target and the gRPC stubs another, so that the core never sees gRPC.
file(GLOB protos CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} rodasolo/v1/*.proto)
set(out ${CMAKE_CURRENT_BINARY_DIR})

foreach(proto ${protos})
  string(REGEX REPLACE "\\.proto$" "" stem ${out}/${proto})
  set(outputs ${stem}.pb.cc ${stem}.pb.h)
  set(flags --cpp_out=${out})
  list(APPEND message_sources ${stem}.pb.cc)
  if(proto MATCHES "_service\\.proto$" AND NOT RODASOLO_ENGINE_ONLY)
    list(APPEND outputs ${stem}.grpc.pb.cc ${stem}.grpc.pb.h)
    list(APPEND flags --grpc_out=${out} --plugin=protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin>)
    list(APPEND stub_sources ${stem}.grpc.pb.cc)
  endif()
  add_custom_command(
    OUTPUT ${outputs}
    COMMAND protobuf::protoc -I ${CMAKE_CURRENT_SOURCE_DIR} ${flags} ${CMAKE_CURRENT_SOURCE_DIR}/${proto}
    DEPENDS ${proto}
    VERBATIM)
endforeach()

add_library(rodasolo_messages STATIC ${message_sources})
add_library(rodasolo::messages ALIAS rodasolo_messages)
target_include_directories(rodasolo_messages SYSTEM PUBLIC $<BUILD_INTERFACE:${out}>)
target_link_libraries(rodasolo_messages PUBLIC protobuf::libprotobuf)

# Generated files use the same file-local names.
set_target_properties(rodasolo_messages PROPERTIES UNITY_BUILD OFF)

# The soils' saved state is a target of its own, so that a soil sees neither scenarios nor the wire.
set(stem rodasolo/soil_state/v1/soil_state)
add_custom_command(
  OUTPUT ${out}/${stem}.pb.cc ${out}/${stem}.pb.h
  COMMAND protobuf::protoc -I ${CMAKE_CURRENT_SOURCE_DIR} --cpp_out=${out} ${CMAKE_CURRENT_SOURCE_DIR}/${stem}.proto
  DEPENDS ${stem}.proto
  VERBATIM)
add_library(rodasolo_soil_state STATIC ${out}/${stem}.pb.cc)
add_library(rodasolo::soil_state ALIAS rodasolo_soil_state)
target_include_directories(rodasolo_soil_state SYSTEM PUBLIC $<BUILD_INTERFACE:${out}>)
target_link_libraries(rodasolo_soil_state PUBLIC protobuf::libprotobuf)

if(RODASOLO_ENGINE_ONLY)
  return()
endif()
add_library(rodasolo_stubs STATIC ${stub_sources})
add_library(rodasolo::stubs ALIAS rodasolo_stubs)
target_link_libraries(rodasolo_stubs PUBLIC rodasolo::messages gRPC::grpc++)
set_target_properties(rodasolo_stubs PROPERTIES UNITY_BUILD OFF)
