"""Robot descriptions on the client's machine: xacro, ROS packages and meshes."""
