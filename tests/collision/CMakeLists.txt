rodasolo_test(collision rodasolo::collision)
