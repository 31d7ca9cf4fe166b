rodasolo_test(saved rodasolo_test_run rodasolo::net rodasolo::client)
add_dependencies(saved_test rodasolo)
