rodasolo_test(service rodasolo::service rodasolo::builtin)
