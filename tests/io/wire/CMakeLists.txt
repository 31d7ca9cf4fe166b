rodasolo_test(wire rodasolo::wire)
