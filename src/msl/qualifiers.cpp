#include "msl/qualifiers.h"

#include "msl/diagnostics.h"

namespace msl
{
namespace
{

struct StaticAttribute : ParsedAttrInfo {
    static constexpr Spelling names[] = {{ParsedAttr::AS_GNU, "sprue_static"}};
    StaticAttribute() { Spellings = names; }

    AttrHandling handleDeclAttribute(Sema &, Decl *decl, const ParsedAttr &) const override
    {
        auto *variable = dyn_cast<VarDecl>(decl);
        if (variable && variable->isLocalVarDecl() && variable->getStorageClass() == SC_None &&
            llvm::is_contained({THREADGROUP, CONSTANT}, space_of(variable->getType())))
            variable->setStorageClass(SC_Static);
        return AttributeApplied;
    }
};

struct ExternAttribute : ParsedAttrInfo {
    static constexpr Spelling names[] = {{ParsedAttr::AS_GNU, "sprue_extern"}};
    ExternAttribute() { Spellings = names; }

    AttrHandling handleDeclAttribute(Sema &sema, Decl *decl,
                                     const ParsedAttr &attribute) const override
    {
        auto *variable = dyn_cast<VarDecl>(decl);
        if (!variable || isa<ParmVarDecl>(variable))
            return AttributeApplied;
        if (!variable->getDeclContext()->getRedeclContext()->isFileContext())
            report_error(sema.Diags, attribute.getLoc(),
                         "a variable with this attribute must be declared at program scope");
        variable->setStorageClass(SC_Extern);
        variable->setConstexpr(false);
        variable->setType(variable->getType().withConst());
        return AttributeApplied;
    }
};

// Clang lets a thread's own object call a member function of any address space, unless their cv
// qualifiers differ. No object is `restrict`, so adding that makes Clang look. A device object can
// still call a plain function as well as a device one, and enable_if settles that tie.
struct ThisAttribute : ParsedAttrInfo {
    static constexpr Spelling names[] = {{ParsedAttr::AS_GNU, "sprue_this"}};
    ThisAttribute()
    {
        Spellings = names;
        NumArgs = 1;
    }

    static QualType qualify(ASTContext &context, const CXXMethodDecl *method, QualType type,
                            Space space)
    {
        const auto *function = type->castAs<FunctionProtoType>();
        FunctionProtoType::ExtProtoInfo details = function->getExtProtoInfo();
        details.TypeQuals.setAddressSpace(getLangASFromTargetAS(space));
        if (!isa<CXXConstructorDecl>(method)) {
            details.TypeQuals.addRestrict();
            if (space == CONSTANT)
                details.TypeQuals.addConst();
        }
        return context.getFunctionType(function->getReturnType(), function->getParamTypes(),
                                       details);
    }

    AttrHandling handleDeclAttribute(Sema &sema, Decl *decl,
                                     const ParsedAttr &attribute) const override
    {
        ASTContext &context = sema.Context;
        auto *method = dyn_cast<CXXMethodDecl>(decl);
        if (!method || method->isStatic()) {
            report_error(sema.Diags, attribute.getLoc(),
                         "only a member function with an object can have an address space");
            return AttributeNotApplied;
        }
        if (isa<CXXDestructorDecl>(method))
            return AttributeApplied;

        auto space =
            Space(attribute.getArgAsExpr(0)->EvaluateKnownConstInt(context).getZExtValue());
        method->setType(qualify(context, method, method->getType(), space));
        // Instantiation starts from the type as written.
        TypeSourceInfo *written = method->getTypeSourceInfo();
        if (isa<FunctionProtoType>(written->getType()))
            written->overrideType(qualify(context, method, written->getType(), space));
        auto *always =
            CXXBoolLiteralExpr::Create(context, true, context.BoolTy, attribute.getLoc());
        method->addAttr(EnableIfAttr::CreateImplicit(context, always, ""));
        return AttributeApplied;
    }
};

} // namespace

void register_qualifier_attributes()
{
    static ParsedAttrInfoRegistry::Add<StaticAttribute> make_static("sprue_static", "");
    static ParsedAttrInfoRegistry::Add<ExternAttribute> make_extern("sprue_extern", "");
    static ParsedAttrInfoRegistry::Add<ThisAttribute> qualify_this("sprue_this", "");
    // Clang reads the list on first use, without a lock.
    [[maybe_unused]] static const auto &instances = getAttributePluginInstances();
}

} // namespace msl
