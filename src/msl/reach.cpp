#include "msl/reach.h"

#include "msl/adjustments.h"
#include "msl/language_rules.h"
#include "msl/walk.h"

#include <llvm/Support/SaveAndRestore.h>

namespace msl
{
namespace
{

CXXDestructorDecl *destructor_of(QualType type)
{
    const CXXRecordDecl *record = type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
    bool has_one = record && record->hasDefinition() && record->hasNonTrivialDestructor();
    return has_one ? record->getDestructor() : nullptr;
}

ValueDecl *named_by(Stmt *statement)
{
    if (auto *name = dyn_cast<DeclRefExpr>(statement))
        return name->getDecl();
    if (auto *member = dyn_cast<MemberExpr>(statement))
        return member->getMemberDecl();
    if (auto *construction = dyn_cast<CXXConstructExpr>(statement))
        return construction->getConstructor();
    if (auto *inherited = dyn_cast<CXXInheritedCtorInitExpr>(statement))
        return inherited->getConstructor();
    if (auto *temporary = dyn_cast<CXXBindTemporaryExpr>(statement))
        return destructor_of(temporary->getType());
    return nullptr;
}

} // namespace

Reach::Uses Reach::uses_of(ValueDecl *definition)
{
    Uses uses;
    llvm::SmallPtrSet<ValueDecl *, 16> listed;
    auto add = [&](ValueDecl *decl, SourceLocation location) {
        auto *variable = dyn_cast_or_null<VarDecl>(decl);
        if ((variable ? variable->isFileVarDecl() : isa_and_nonnull<FunctionDecl>(decl)) &&
            listed.insert(decl).second)
            uses.push_back({decl, location});
    };

    walk_code(definition, [&](Stmt *statement) {
        if (ValueDecl *decl = named_by(statement))
            add(decl, cast<Expr>(statement)->getExprLoc());
        for (VarDecl *variable : variables_declared_by(statement))
            add(destructor_of(variable->getType()), variable->getLocation());
    });
    if (auto *destructor = dyn_cast<CXXDestructorDecl>(definition)) {
        for (const FieldDecl *field : destructor->getParent()->fields())
            add(destructor_of(field->getType()), field->getLocation());
        for (const CXXBaseSpecifier &base : destructor->getParent()->bases())
            add(destructor_of(base.getType()), base.getBeginLoc());
    }
    return uses;
}

void Reach::admit(ValueDecl *definition)
{
    if (admitted.contains(definition))
        return;
    if (!is_in_stdlib(definition) && !definition->isImplicit())
        check_language_rules(parse, definition);
    adjust_for_code_generation(parse.sema(), definition);
    admitted[definition] = std::make_unique<Uses>(uses_of(definition));
}

std::vector<ValueDecl *> Reach::from(ArrayRef<ValueDecl *> roots)
{
    seen.clear();
    for (ValueDecl *root : roots)
        visit({root, root->getLocation()});
    return std::exchange(found, {});
}

std::vector<ValueDecl *> Reach::from_kernel(ArrayRef<ValueDecl *> roots)
{
    llvm::SaveAndRestore scope(is_for_kernel, true);
    return from(roots);
}

// `use.location` is the nearest place in the user's code.
void Reach::visit(Use use)
{
    if (!seen.insert(use.decl->getCanonicalDecl()).second)
        return;
    parse.diagnostics.blame(use.location);
    ValueDecl *definition;
    if (auto *function = dyn_cast<FunctionDecl>(use.decl))
        definition = define(function, use.location);
    else
        definition = define(cast<VarDecl>(use.decl), use.location);
    if (!definition || parse.has_failed())
        return;

    admit(definition);
    bool is_users = !is_in_stdlib(definition);
    for (Use inner : *admitted[definition])
        visit({inner.decl, is_users ? inner.location : use.location});
    found.push_back(definition);
}

FunctionDecl *Reach::define(FunctionDecl *function, SourceLocation location)
{
    if (function->getTemplateSpecializationKind() == TSK_ExplicitInstantiationDeclaration)
        function->setTemplateSpecializationKind(TSK_ImplicitInstantiation);
    if (!function->isDefined() && function->isImplicitlyInstantiable())
        parse.sema().InstantiateFunctionDefinition(location, function, /*Recursive=*/true);
    if (is_for_kernel && !function->isDefined() && !function->isImplicit() &&
        is_in_stdlib(function) && !function->hasAttr<AsmLabelAttr>())
        report_error(parse.clang.getDiagnostics(), location,
                     "'" + function->getNameAsString() + "' is not available in a kernel");
    return function->getDefinition();
}

// A function constant has no definition, and stands for itself.
VarDecl *Reach::define(VarDecl *variable, SourceLocation location)
{
    if (!variable->getDefinition() &&
        isTemplateInstantiation(variable->getTemplateSpecializationKind()))
        parse.sema().InstantiateVariableDefinition(location, variable, /*Recursive=*/true);
    // Apple's optimiser hides the lack of a definition outside the class.
    if (!variable->getDefinition() && variable->isStaticDataMember() && variable->hasInit())
        variable->setImplicitlyInline();
    VarDecl *definition = variable->getDefinition();
    return definition ? definition : variable->getCanonicalDecl();
}

} // namespace msl
