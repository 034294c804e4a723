// MSL's attributes. The rewriter turns each into Clang's `annotate`, which survives redeclaration
// and instantiation, and the rest of the front end reads them back from the syntax tree.
#ifndef SPRUE_MSL_ATTRIBUTES_H
#define SPRUE_MSL_ATTRIBUTES_H

#include "msl/tokens.h"

namespace msl
{

// Writes the C++ for the run of [[...]] that begins at `first`, and returns the index after it.
size_t rewrite_attributes(const Tokens &in, size_t first, bool is_in_parameters, TokenWriter &out,
                          DiagnosticsEngine &diagnostics);

// The last of that name, or null.
const AnnotateAttr *find_attribute(const Decl *decl, StringRef name);

// For an attribute that takes a number: the expression, of type long, and its value. It has no
// value if it depends on a function constant.
Expr *attribute_expression(const AnnotateAttr *attribute);
std::optional<int64_t> attribute_number(const AnnotateAttr *attribute, const ASTContext &context);

std::optional<std::string> attribute_text(const AnnotateAttr *attribute, ASTContext &context);

} // namespace msl
#endif
