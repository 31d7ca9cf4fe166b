rodasolo_test(sph rodasolo::builtin rodasolo::sim rodasolo::rig rodasolo::check)
