rodasolo_test(service rodasolo::net rodasolo::builtin)
