// Apple's vectors are built-in types, and so plain data. That decides how a struct that holds one
// is laid out when it is packed or derived from, so our vector classes must count as such too.
#ifndef SPRUE_MSL_PLAIN_DATA_H
#define SPRUE_MSL_PLAIN_DATA_H

namespace clang {
class CXXRecordDecl;
}

namespace msl {

void mark_as_plain_data(clang::CXXRecordDecl &definition);

} // namespace msl
#endif
