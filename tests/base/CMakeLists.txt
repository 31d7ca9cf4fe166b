rodasolo_test(base rodasolo::base)
