rodasolo_test(check rodasolo::check rodasolo::soil)
