rodasolo_test(vehicle rodasolo::vehicle)
