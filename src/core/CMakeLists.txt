sprue_add_folder(core PkgConfig::JANSSON PkgConfig::XXHASH Threads::Threads m)
