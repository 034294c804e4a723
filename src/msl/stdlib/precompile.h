// Turning stdlib/prelude.h into a precompiled header, which happens once, when sprue is built.
#ifndef SPRUE_MSL_STDLIB_PRECOMPILE_H
#define SPRUE_MSL_STDLIB_PRECOMPILE_H

#include <string>

namespace msl
{

// Empty if the library has errors. Those and any warnings go to `messages`.
std::string precompile_stdlib(std::string &messages);

} // namespace msl
#endif
