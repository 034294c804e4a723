// A few things that are valid MSL are not valid C++, and cannot be told from their tokens:
//
//   c ? a : b       where the arms are vectors or structs in different address spaces
//   half(b)         where b is a bfloat, or the other way round
//   v.zyx.xy = a    a write through two swizzles, or through a swizzle and an index
//   Tile tile;      a local variable that is `threadgroup` by way of a typedef
//
// Rewriting every candidate would break valid code. So each is repaired only where Clang has
// reported an error, and the unit is parsed again.
#ifndef SPRUE_MSL_REPAIRS_H
#define SPRUE_MSL_REPAIRS_H

#include "msl/diagnostics.h"
#include "msl/tokens.h"

#include <set>

namespace msl {

class Repairs {
public:
    // Whether any of the errors suggests a repair that has not been tried.
    bool learn_from(ArrayRef<Finding> findings, const Tokens &tokens);

    const Edits &edits() const { return made; }

private:
    Edits made;
    std::set<std::tuple<size_t, size_t, StringRef>> tried; // first token, last token, what was done

    void repair(const Finding &error, const Tokens &tokens);
    void wrap(CharSourceRange range, StringRef before, StringRef after, const Tokens &tokens);
    void flatten_swizzles(size_t near, const Tokens &tokens);
};

} // namespace msl
#endif
