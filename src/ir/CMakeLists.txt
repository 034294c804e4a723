sprue_add_folder(ir sprue_core llvm)
