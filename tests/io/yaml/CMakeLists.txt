rodasolo_test(yaml rodasolo::scenario)
