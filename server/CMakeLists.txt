# Each folder with a CMakeLists.txt is a target, which names the targets that it may use.
rodasolo_add_subfolders(NOT_IN_ENGINE net service tools)
