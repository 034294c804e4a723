// The attributes that tell a thread where it is, and how each is computed.
#ifndef SPRUE_MSL_POSITIONS_H
#define SPRUE_MSL_POSITIONS_H

#include "msl/clang.h"

namespace msl
{

struct Position {
    StringRef name;
    const char *built_in;                           // of an axis, for those that have three
    llvm::Value *(*compute)(llvm::IRBuilder<> &ir); // for the others

    bool has_axes() const { return built_in; }

    // An i32.
    llvm::Value *emit(llvm::IRBuilder<> &ir, unsigned axis) const;
};

ArrayRef<Position> all_positions();

// Null if the attribute is none of them.
const Position *find_position(StringRef name);

// As in `uint i [[thread_position_in_grid]];` at program scope.
bool is_position_variable(const VarDecl *variable);

// Calls a built-in of docs/kernel-ir.md, declaring it if need be.
llvm::Value *call_built_in(llvm::IRBuilder<> &ir, StringRef name, llvm::Type *result,
                           ArrayRef<llvm::Value *> arguments = {});

} // namespace msl
#endif
