rodasolo_test(scenario rodasolo::scenario)
