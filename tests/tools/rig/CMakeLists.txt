rodasolo_test(rig rodasolo::rig)
