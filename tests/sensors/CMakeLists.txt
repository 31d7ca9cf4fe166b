rodasolo_test(sensors rodasolo::sensors)
