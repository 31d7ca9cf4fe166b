rodasolo_test(table rodasolo::table)
