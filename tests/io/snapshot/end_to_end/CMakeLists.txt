rodasolo_test(snapshot_end_to_end rodasolo_test_run rodasolo::net rodasolo::client)
add_dependencies(snapshot_end_to_end_test rodasolo)
