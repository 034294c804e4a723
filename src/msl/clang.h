// The parts of Clang and LLVM that most of the shim uses. The build precompiles this file.
#ifndef SPRUE_MSL_CLANG_H
#define SPRUE_MSL_CLANG_H

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclFriend.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/RecordLayout.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Parse/Parser.h>
#include <clang/Sema/Sema.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/StringSaver.h>

namespace msl
{

using namespace clang;

// The numbers of docs/kernel-ir.md.
enum Space : unsigned { THREAD = 0, DEVICE = 1, THREADGROUP = 3, CONSTANT = 4 };

inline Space space_of(QualType type)
{
    LangAS space = type.getAddressSpace();
    return isTargetAddressSpace(space) ? Space(toTargetAddressSpace(space)) : THREAD;
}

inline const char *space_name(Space space)
{
    return space == DEVICE        ? "device"
           : space == THREADGROUP ? "threadgroup"
           : space == CONSTANT    ? "constant"
                                  : "thread";
}

inline bool is_in_stdlib(const Decl *decl)
{
    return decl->isFromASTFile() ||
           decl->getASTContext().getSourceManager().isInSystemHeader(decl->getLocation());
}

} // namespace msl
#endif
