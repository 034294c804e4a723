// The two things that the shim needs and Clang keeps private.
#ifndef SPRUE_MSL_PRIVATE_ACCESS_H
#define SPRUE_MSL_PRIVATE_ACCESS_H

#include "msl/clang.h"

namespace msl
{

// Apple's vectors are built-in types, and so plain data. That decides how a struct that holds one
// is laid out when it is packed or derived from, so our vector classes must count as such too.
void mark_as_plain_data(CXXRecordDecl &definition);

// Clang itself offers this only at the end of a unit, just before it instantiates everything.
void parse_delayed_body(Parser &parser, LateParsedTemplate &body);

} // namespace msl
#endif
