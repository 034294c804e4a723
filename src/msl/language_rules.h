// What C++ allows and MSL does not, where it takes types to tell.
#ifndef SPRUE_MSL_LANGUAGE_RULES_H
#define SPRUE_MSL_LANGUAGE_RULES_H

#include "msl/parse.h"

namespace msl
{

// `definition` is one of the user's functions or program-scope variables.
void check_language_rules(Parse &parse, ValueDecl *definition);

} // namespace msl
#endif
