rodasolo_library(call PUBLIC rodasolo::boundary Threads::Threads)
