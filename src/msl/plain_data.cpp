// Clang has no public way to do this, so this file alone is compiled without access control.
// tests/msl/layout.metal fails if the field ever loses its effect.
#include "msl/plain_data.h"

#include <clang/AST/DeclCXX.h>

void msl::mark_as_plain_data(clang::CXXRecordDecl &definition)
{
    definition.data().PlainOldData = true;
}
