// One run of Clang over a unit. It stays alive afterwards, to instantiate kernels on demand.
#ifndef SPRUE_MSL_PARSE_H
#define SPRUE_MSL_PARSE_H

#include "msl/diagnostics.h"
#include "msl/dialect.h"
#include "msl/rewriter.h"
#include "msl/sources.h"

namespace msl {

class Parse {
public:
    // With no `precompiled` library, the unit is the library, and is parsed to be precompiled.
    Parse(const Dialect &dialect, sources *files, StringRef precompiled, const Edits &repairs);
    ~Parse();

    Sema &sema() const { return clang.getSema(); }
    ASTContext &context() const { return clang.getASTContext(); }
    bool has_failed() const { return clang.getDiagnostics().hasErrorOccurred(); }

    Diagnostics diagnostics;
    CompilerInstance clang;
    Tokens tokens;
    Rewritten rewritten;
    bool may_contract = true; // no `#pragma METAL fp` forbids fusing a multiply and an add
    std::shared_ptr<PCHBuffer> precompiled_output;

private:
    std::optional<TokenWriter> writer; // the preprocessor points into it
    std::unique_ptr<Parser> parser;    // Sema needs its scopes

    bool set_up(const Dialect &dialect, sources *files, StringRef precompiled);
    void parse(const Dialect &dialect, const Edits &repairs);
};

} // namespace msl
#endif
