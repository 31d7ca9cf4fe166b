rodasolo_test(sim rodasolo_test_run)
