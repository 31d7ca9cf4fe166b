rodasolo_test(multibody rodasolo::multibody)
