#include "msl/generate.h"

#include "msl/entry.h"
#include "msl/tidy.h"

#include <clang/AST/GlobalDecl.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <llvm/Bitcode/BitcodeWriter.h>

namespace msl
{
namespace
{

// Only what has a body can be generated.
FunctionDecl *function_returning(ASTContext &context, Expr *value, size_t number)
{
    SourceLocation at = value->getExprLoc();
    QualType type = context.getFunctionType(value->getType(), {}, {});
    auto *function = FunctionDecl::Create(
        context, context.getTranslationUnitDecl(), at, at,
        &context.Idents.get("__binding_" + std::to_string(number)), type, nullptr, SC_None);
    function->setImplicit();
    function->setBody(CompoundStmt::Create(
        context, {ReturnStmt::Create(context, at, value, nullptr)}, {}, at, at));
    return function;
}

bool is_built_in(const llvm::GlobalObject &object)
{
    return object.getName().starts_with("sprue.") || object.getName().starts_with("llvm.");
}

class Generator
{
public:
    Generator(Parse &parse, ArrayRef<ValueDecl *> definitions)
        : parse(parse), clang(CreateLLVMCodeGen(parse.clang, "kernel", llvm_context))
    {
        llvm_context.setDiscardValueNames(true);
        clang->Initialize(parse.context());
        for (ValueDecl *definition : definitions)
            clang->HandleTopLevelDecl(DeclGroupRef(definition));
    }

    // An inline function or an instantiation is generated only once it has been asked for.
    llvm::Function *require(const FunctionDecl *function)
    {
        return cast<llvm::Function>(clang->GetAddrOfGlobal(function, /*isForDefinition=*/false));
    }

    // Null after an error.
    llvm::Module *finish()
    {
        clang->HandleTranslationUnit(parse.context());
        return clang->GetModule();
    }

    void write(const llvm::GlobalValue *root, Generated &result)
    {
        llvm::Module &module = *clang->GetModule();
        for (const ValueDecl *definition : result.reached)
            if (const auto *variable = dyn_cast<VarDecl>(definition);
                variable && is_position_variable(variable))
                if (auto *global = module.getNamedGlobal(clang->GetMangledName(variable)))
                    localise_position(parse.sema(), variable, global);
        tidy_module(module, root, parse);
        for (const llvm::GlobalObject &object : module.global_objects())
            if (object.isDeclaration() && !object.use_empty() && !is_built_in(object))
                result.imports.push_back(object.getName().str());
        llvm::raw_svector_ostream out(result.bitcode);
        llvm::WriteBitcodeToFile(module, out);
    }

private:
    Parse &parse;
    llvm::LLVMContext llvm_context;
    std::unique_ptr<CodeGenerator> clang;
};

// Parameters get their final names along with the body, so that is instantiated first.
Signature instantiate_kernel(Parse &parse, Reach &reach, FunctionDecl *kernel)
{
    DiagnosticsEngine &diagnostics = parse.clang.getDiagnostics();
    if (!llvm::is_contained(reach.from_kernel(kernel), kernel) && !parse.has_failed())
        report_error(diagnostics, kernel->getLocation(), "this kernel has no body");
    if (parse.has_failed())
        return {};
    Signature signature = signature_of(parse.sema(), kernel);
    if (!signature.unsupported.empty())
        report_error(diagnostics, signature.unsupported_location,
                     "sprue does not support " + signature.unsupported);
    return signature;
}

} // namespace

Generated generate_kernel(Parse &parse, Reach &reach, FunctionDecl *kernel)
{
    Generated result = {instantiate_kernel(parse, reach, kernel)};
    SmallVector<ValueDecl *> roots = {kernel};
    SmallVector<const Expr *> expressions;
    for (const Input &input : result.signature.inputs) {
        for (Expr *expression : {input.slot_expression, input.condition}) {
            if (!expression)
                continue;
            expressions.push_back(expression);
            roots.push_back(function_returning(parse.context(), expression, roots.size()));
        }
    }
    result.reached = reach.from_kernel(roots);
    if (parse.has_failed())
        return result;

    Generator generator(parse, result.reached);
    llvm::Function *code = generator.require(kernel);
    Evaluators evaluators;
    for (auto [expression, root] : zip(expressions, drop_begin(roots)))
        evaluators[expression] = generator.require(cast<FunctionDecl>(root));
    if (generator.finish())
        generator.write(add_entry(parse.sema(), kernel, result.signature, code, evaluators),
                        result);
    return result;
}

Generated generate_export(Parse &parse, Reach &reach, ValueDecl *definition, StringRef symbol)
{
    Generated result;
    result.reached = reach.from_kernel(definition);
    if (parse.has_failed())
        return result;
    Generator generator(parse, result.reached);
    if (llvm::Module *module = generator.finish())
        generator.write(module->getNamedValue(symbol), result);
    return result;
}

} // namespace msl
