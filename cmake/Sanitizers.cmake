# Instruments the folders that are added after this file. The generated messages come before it:
# they are the slowest to compile, and so share the release build's cache.
set(RODASOLO_SANITIZER "" CACHE STRING "address (with undefined behaviour), thread, or nothing")

if(RODASOLO_SANITIZER STREQUAL "address")
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow)
  # An index past a vector's end may still be within its capacity.
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
elseif(RODASOLO_SANITIZER STREQUAL "thread")
  set(sanitizers -fsanitize=thread)
elseif(RODASOLO_SANITIZER)
  message(FATAL_ERROR "RODASOLO_SANITIZER is ${RODASOLO_SANITIZER}; it must be address or thread")
else()
  return()
endif()

# Instrumented code gives false warnings; the release build checks for real ones.
set(flags ${sanitizers} -fno-sanitize-recover=all -O1 -g1 -fno-omit-frame-pointer -w)
if(RODASOLO_SANITIZER STREQUAL "thread")
  # TSan's tests never start the gateway, which is slow to compile.
  set(flags "$<$<NOT:$<STREQUAL:$<TARGET_PROPERTY:NAME>,rodasolo_gateway>>:${flags}>")
endif()
add_compile_options("${flags}")
add_link_options(${sanitizers})

# Test code gets only ASan, and no optimisation, so that it compiles much faster.
if(RODASOLO_SANITIZER STREQUAL "address")
  set(RODASOLO_TEST_OPTIONS -fno-sanitize=undefined,float-cast-overflow -O0)
endif()
