rodasolo_test(boundary rodasolo::boundary)
