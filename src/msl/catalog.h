// What a unit declares: its entry points, its function constants, and the code to be checked.
#ifndef SPRUE_MSL_CATALOG_H
#define SPRUE_MSL_CATALOG_H

#include "msl/parse.h"

namespace msl
{

struct EntryPoint {
    std::string name;
    sprue_stage stage;
    FunctionDecl *function; // null while it is deferred
    SourceLocation location;
    const DeferredKernel *deferred = nullptr;
};

struct FunctionConstant {
    VarDecl *variable;
    uint32_t index;
};

struct Catalog {
    std::vector<EntryPoint> entry_points;    // in source order
    std::vector<FunctionConstant> constants; // in source order
    std::vector<ValueDecl *> definitions;    // functions and variables that are not templates

    llvm::StringMap<ValueDecl *> exports; // those that other units can use, by symbol

    // Reports what is wrong with them as a whole, such as two functions of one name.
    explicit Catalog(Parse &parse);

    // Parses it first if it was deferred. Null only after an error.
    FunctionDecl *function_of(Parse &parse, EntryPoint &entry);

private:
    friend class Cataloguer;
    std::vector<FunctionTemplateDecl *> templates;
};

} // namespace msl
#endif
