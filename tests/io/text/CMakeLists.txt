rodasolo_test(text rodasolo::text)
