#include "msl/walk.h"

namespace msl
{
namespace
{

void walk(Stmt *statement, llvm::function_ref<void(Stmt *)> visit)
{
    if (!statement || isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr>(statement))
        return;
    visit(statement);

    if (auto *lambda = dyn_cast<LambdaExpr>(statement)) {
        for (Expr *capture : lambda->capture_inits())
            walk(capture, visit);
        return;
    }
    if (auto *swizzle = dyn_cast<PseudoObjectExpr>(statement)) {
        // Each operand is listed once, as an opaque value that the other parts refer to.
        for (Expr *part : swizzle->semantics()) {
            auto *operand = dyn_cast<OpaqueValueExpr>(part);
            walk(operand ? operand->getSourceExpr() : part, visit);
        }
        return;
    }

    if (auto *argument = dyn_cast<CXXDefaultArgExpr>(statement))
        walk(argument->getExpr(), visit);
    else if (auto *member = dyn_cast<CXXDefaultInitExpr>(statement))
        walk(member->getExpr(), visit);
    else if (auto *list = dyn_cast<InitListExpr>(statement))
        walk(list->getArrayFiller(), visit);
    else if (auto *copy = dyn_cast<ArrayInitLoopExpr>(statement))
        walk(copy->getCommonExpr()->getSourceExpr(), visit);
    for (Stmt *child : statement->children())
        walk(child, visit);
}

} // namespace

void walk_code(ValueDecl *definition, llvm::function_ref<void(Stmt *)> visit)
{
    if (auto *variable = dyn_cast<VarDecl>(definition))
        return walk(variable->getInit(), visit);
    if (auto *constructor = dyn_cast<CXXConstructorDecl>(definition))
        for (CXXCtorInitializer *member : constructor->inits())
            walk(member->getInit(), visit);
    walk(definition->getBody(), visit);
}

SmallVector<VarDecl *, 1> variables_declared_by(Stmt *statement)
{
    SmallVector<VarDecl *, 1> variables;
    if (auto *declarations = dyn_cast<DeclStmt>(statement))
        for (Decl *decl : declarations->decls())
            if (auto *variable = dyn_cast<VarDecl>(decl))
                variables.push_back(variable);
    return variables;
}

} // namespace msl
