rodasolo_add_subfolders()
