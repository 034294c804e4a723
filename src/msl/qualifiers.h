// Attributes of our own that the rewriter writes where MSL's qualifiers do more than C++'s can.
// Clang applies them before it checks a declaration, so they can change what it is.
//
//   sprue_static   makes a local variable static if it is `threadgroup` or `constant`
//   sprue_extern   makes a variable that an attribute gives its value a const declaration
//   sprue_this(N)  puts a member function's object in address space N
#ifndef SPRUE_MSL_QUALIFIERS_H
#define SPRUE_MSL_QUALIFIERS_H

namespace msl
{

// Clang keeps one list of them for the whole process. Call this before any parse.
void register_qualifier_attributes();

} // namespace msl
#endif
