// All that Clang can read: a unit's sources, and the standard library.
#ifndef SPRUE_MSL_FILE_SYSTEM_H
#define SPRUE_MSL_FILE_SYSTEM_H

#include "msl/clang.h"
#include "msl/sources.h"

namespace msl
{

inline constexpr char STDLIB_FOLDER[] = "/<stdlib>/";
inline constexpr char PRECOMPILED_PATH[] = "/<stdlib>/prelude.pch";

// `files` is borrowed, and is null while the standard library itself is being compiled.
IntrusiveRefCntPtr<llvm::vfs::FileSystem> create_file_system(sources *files, StringRef precompiled);

} // namespace msl
#endif
