// A few things that are valid MSL are not valid C++, and cannot be told from their tokens:
//
//   c ? a : b       where the arms are vectors or structs in different address spaces
//   half(b)         where b is a bfloat, or the other way round
//   v.zyx.xy = a    a write through two swizzles, or through a swizzle and an index
//   Tile tile;      a local variable that is `threadgroup` by way of a typedef
//   Ray r = 0.5     two conversions in a row, of which one is built in for Apple's vectors
//   length(colour)  a library template, given a class that converts to a vector
//   print("text")   a string literal where a `constant` pointer is wanted
//   a = p[i]        a copy of a struct that is `volatile` only because it is `coherent`
//
// Rewriting every candidate would break valid code. So each is repaired only where Clang has
// reported an error, and the unit is parsed again.
#ifndef SPRUE_MSL_REPAIRS_H
#define SPRUE_MSL_REPAIRS_H

#include "msl/parse.h"

#include <set>

namespace msl
{

class Repairs
{
public:
    // Whether any of the errors suggests a repair that has not been tried.
    bool learn_from(const Parse &failed);

    const Edits &edits() const { return made; }

private:
    Edits made;
    std::set<std::tuple<size_t, size_t, StringRef>> tried; // first token, last token, what was done

    // Of the parse being learnt from.
    const Tokens *tokens = nullptr;
    bool has_conversion_operators = false;

    void repair(const Finding &error);
    void repair_conversion(const Finding &error);
    void repair_call(const Finding &error);
    void repair_operand(Span operand);
    std::optional<Span> find(CharSourceRange range) const;
    void wrap(std::optional<Span> span, StringRef before, StringRef after);
    void flatten_swizzles(size_t near);
};

} // namespace msl
#endif
