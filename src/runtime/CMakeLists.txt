sprue_add_folder(runtime sprue_core)
