// What a unit declares: its entry points, its function constants, and the code to be checked.
#ifndef SPRUE_MSL_CATALOG_H
#define SPRUE_MSL_CATALOG_H

#include "msl/parse.h"

namespace msl {

struct EntryPoint {
    std::string name;
    sprue_stage stage;
    FunctionDecl *function;
    SourceLocation location;
};

struct FunctionConstant {
    VarDecl *variable;
    uint32_t index;
};

struct Catalog {
    std::vector<EntryPoint> entry_points;   // in source order
    std::vector<FunctionConstant> constants; // in source order
    std::vector<ValueDecl *> definitions;   // functions and variables that are not templates

    // Reports what is wrong with them as a whole, such as two functions of one name.
    explicit Catalog(Parse &parse);
};

} // namespace msl
#endif
