#include "msl/catalog.h"

#include "msl/attributes.h"
#include "msl/library_types.h"

#include <clang/AST/Mangle.h>

namespace msl
{
namespace
{

constexpr int64_t LAST_CONSTANT_INDEX = 65535;

constexpr std::pair<StringRef, sprue_stage> stages[] = {
    {"kernel", SPRUE_STAGE_KERNEL},     {"vertex", SPRUE_STAGE_VERTEX},
    {"fragment", SPRUE_STAGE_FRAGMENT}, {"mesh", SPRUE_STAGE_MESH},
    {"object", SPRUE_STAGE_OBJECT},     {"intersection", SPRUE_STAGE_INTERSECTION},
    {"visible", SPRUE_STAGE_VISIBLE},   {"stitchable", SPRUE_STAGE_VISIBLE},
};

std::optional<sprue_stage> stage_of(const FunctionDecl *function)
{
    for (auto [name, stage] : stages)
        if (find_attribute(function, name))
            return stage;
    return std::nullopt;
}

} // namespace

class Cataloguer
{
public:
    Cataloguer(Parse &parse, Catalog &catalog)
        : parse(parse), context(parse.context()), diagnostics(context.getDiagnostics()),
          catalog(catalog), symbols(context)
    {
    }

    void run()
    {
        visit(context.getTranslationUnitDecl());
        if (parse.deferral)
            for (const DeferredKernel &kernel : parse.deferral->kernels())
                catalog.entry_points.push_back(
                    {kernel.name, SPRUE_STAGE_KERNEL, nullptr, kernel.location, &kernel});
        llvm::sort(catalog.entry_points, [&](const EntryPoint &a, const EntryPoint &b) {
            return context.getSourceManager().isBeforeInTranslationUnit(a.location, b.location);
        });
        refuse_repeated_names();
        // Clang allows a repeated `extern template`, but one of the names would be lost.
        for (SourceLocation keyword : parse.rewriter->notes.instantiations)
            if (!instantiated.contains(keyword))
                report_error(diagnostics, keyword,
                             "this function is explicitly instantiated or specialized twice");
    }

private:
    Parse &parse;
    ASTContext &context;
    DiagnosticsEngine &diagnostics;
    Catalog &catalog;
    ASTNameGenerator symbols;
    llvm::DenseSet<SourceLocation> instantiated;
    llvm::DenseMap<int64_t, const VarDecl *> constants_by_index;

    void visit(DeclContext *scope)
    {
        for (Decl *decl : scope->noload_decls()) {
            if (decl->isFromASTFile() || decl->isImplicit())
                continue;
            if (auto *friendship = dyn_cast<FriendDecl>(decl);
                friendship && friendship->getFriendDecl())
                decl = friendship->getFriendDecl();

            if (auto *function = dyn_cast<FunctionDecl>(decl))
                add_function(function);
            else if (auto *pattern = dyn_cast<FunctionTemplateDecl>(decl))
                add_instantiations(pattern);
            else if (auto *variable = dyn_cast<VarDecl>(decl))
                add_variable(variable);
            else if (isa<NamespaceDecl, LinkageSpecDecl, CXXRecordDecl>(decl) &&
                     !isa<ClassTemplateSpecializationDecl>(decl))
                visit(cast<DeclContext>(decl));
        }
    }

    void add_function(FunctionDecl *function)
    {
        if (!function->doesThisDeclarationHaveABody() || function->isTemplated())
            return;
        catalog.definitions.push_back(function);
        if (!stage_of(function) &&
            context.GetGVALinkageForFunction(function) == GVA_StrongExternal &&
            !isa<CXXConstructorDecl, CXXDestructorDecl>(function))
            catalog.exports[symbols.getName(function)] = function;
        add_if_entry_point(function, function->getLocation());
    }

    void add_instantiations(FunctionTemplateDecl *pattern)
    {
        if (!pattern->isFirstDecl())
            return;
        catalog.templates.push_back(pattern);
        for (FunctionDecl *function : pattern->specializations())
            if (llvm::is_contained(
                    {TSK_ExplicitInstantiationDeclaration, TSK_ExplicitInstantiationDefinition},
                    function->getTemplateSpecializationKind()))
                add_if_entry_point(function, note_instantiation(function));
    }

    // Finds the `template` keyword that the function's last attribute of its own follows.
    SourceLocation note_instantiation(const FunctionDecl *function)
    {
        const SourceManager &manager = context.getSourceManager();
        ArrayRef<SourceLocation> keywords = parse.rewriter->notes.instantiations;
        SourceLocation location = function->getPointOfInstantiation();
        for (const AnnotateAttr *attribute : function->specific_attrs<AnnotateAttr>())
            location = attribute->getLocation();
        auto after = llvm::partition_point(keywords, [&](SourceLocation keyword) {
            return manager.isBeforeInTranslationUnit(keyword, location);
        });
        if (after != keywords.begin())
            instantiated.insert(after[-1]);
        return location;
    }

    void add_if_entry_point(FunctionDecl *function, SourceLocation location)
    {
        if (std::optional<sprue_stage> stage = stage_of(function))
            catalog.entry_points.push_back({name_of(function), *stage, function, location});
    }

    std::string name_of(const FunctionDecl *function)
    {
        std::string name;
        if (const AnnotateAttr *attribute = find_attribute(function, "host_name")) {
            name = attribute_text(attribute, context).value_or("");
            if (name.empty())
                report_error(diagnostics, attribute->getLocation(), "'host_name' needs a string");
            return name;
        }
        llvm::raw_string_ostream out(name);
        function->getNameForDiagnostic(out, context.getPrintingPolicy(), /*Qualified=*/true);
        return name;
    }

    void refuse_repeated_names()
    {
        llvm::StringMap<SourceLocation> seen;
        for (const EntryPoint &entry : catalog.entry_points) {
            auto [first, is_new] = seen.try_emplace(entry.name, entry.location);
            if (is_new)
                continue;
            report_error(diagnostics, entry.location,
                         "two functions are named '" + entry.name + "'");
            report_note(diagnostics, first->second, "the other is here");
        }
    }

    void add_variable(VarDecl *variable)
    {
        if (const AnnotateAttr *attribute = find_attribute(variable, "function_constant"))
            add_constant(variable, attribute);
        else if (!variable->isTemplated())
            add_definition(variable);
    }

    void add_definition(VarDecl *variable)
    {
        catalog.definitions.push_back(variable);
        if (variable->hasInit() && context.GetGVALinkageForVariable(variable) == GVA_StrongExternal)
            catalog.exports[symbols.getName(variable)] = variable;
    }

    void add_constant(VarDecl *variable, const AnnotateAttr *attribute)
    {
        SourceLocation location = variable->getLocation();
        int64_t index = attribute_number(attribute, context).value_or(-1);
        sprue_type_kind kind = shape_of(parse.sema(), variable->getType()).kind;
        if (index < 0 || index > LAST_CONSTANT_INDEX)
            return report_error(diagnostics, attribute->getLocation(),
                                "a function constant needs an index from 0 to 65535");
        if (space_of(variable->getType()) != CONSTANT)
            return report_error(diagnostics, location, "a function constant must be 'constant'");
        if (kind != SPRUE_TYPE_SCALAR && kind != SPRUE_TYPE_VECTOR)
            return report_error(diagnostics, location,
                                "a function constant must be a scalar or a vector");
        if (variable->hasInit())
            return report_error(diagnostics, location,
                                "a function constant cannot have an initializer");

        auto [other, is_new] = constants_by_index.try_emplace(index, variable);
        if (!is_new && declaresSameEntity(other->second, variable))
            return;
        if (!is_new) {
            report_error(diagnostics, location,
                         "two function constants have index " + Twine(index));
            return report_note(diagnostics, other->second->getLocation(), "the other is here");
        }
        variable->getCanonicalDecl()->addAttr(
            AsmLabelAttr::CreateImplicit(context, "sprue.constant." + std::to_string(index)));
        catalog.constants.push_back({variable, uint32_t(index)});
    }
};

Catalog::Catalog(Parse &parse)
{
    Cataloguer(parse, *this).run();
}

FunctionDecl *Catalog::function_of(Parse &parse, EntryPoint &entry)
{
    if (entry.function)
        return entry.function;
    parse.parse_deferred(*entry.deferred);
    for (const FunctionTemplateDecl *pattern : templates)
        for (FunctionDecl *function : pattern->specializations())
            if (const AnnotateAttr *name = find_attribute(function, "host_name"))
                if (name->getLocation() == entry.location)
                    return entry.function = function;
    report_error(parse.clang.getDiagnostics(), entry.location, "this instantiates no new function");
    return nullptr;
}

} // namespace msl
