// Turns preprocessed MSL into C++, token by token, so that every location is still the user's.
#ifndef SPRUE_MSL_REWRITER_H
#define SPRUE_MSL_REWRITER_H

#include "msl/tokens.h"

namespace msl {

struct Rewritten {
    // The `template` keyword of each explicit instantiation of an entry point. They are written as
    // `extern template`, so that no body is instantiated until it is asked for.
    std::vector<SourceLocation> instantiations;
};

// `version` is __METAL_VERSION__. What MSL lacks is reported to the preprocessor's diagnostics.
Rewritten rewrite(Preprocessor &preprocessor, const Tokens &in, Edits edits, unsigned version,
                  TokenWriter &out);

} // namespace msl
#endif
