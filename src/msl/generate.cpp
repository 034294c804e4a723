#include "msl/generate.h"

#include "msl/entry.h"
#include "msl/tidy.h"

#include <clang/AST/GlobalDecl.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <llvm/Bitcode/BitcodeWriter.h>

namespace msl {
namespace {

// Only what has a body can be generated.
FunctionDecl *function_returning(ASTContext &context, Expr *value, size_t number)
{
    SourceLocation at = value->getExprLoc();
    QualType type = context.getFunctionType(value->getType(), {}, {});
    auto *function = FunctionDecl::Create(
        context, context.getTranslationUnitDecl(), at, at,
        &context.Idents.get("__binding_" + std::to_string(number)), type, nullptr, SC_None);
    function->setImplicit();
    function->setBody(
        CompoundStmt::Create(context, {ReturnStmt::Create(context, at, value, nullptr)}, {}, at, at));
    return function;
}

// It may be only declared, if it is a template with no body.
llvm::Function *function_in(CodeGenerator &generator, const FunctionDecl *function)
{
    return cast<llvm::Function>(generator.GetAddrOfGlobal(function, /*isForDefinition=*/false));
}

} // namespace

GeneratedKernel generate_kernel(Parse &parse, Reach &reach, FunctionDecl *kernel)
{
    ASTContext &context = parse.context();
    GeneratedKernel result;
    // Parameters get their final names along with the body.
    if (!llvm::is_contained(reach.from(kernel), kernel) && !parse.has_failed())
        report_error(context.getDiagnostics(), kernel->getLocation(), "this kernel has no body");
    if (parse.has_failed())
        return result;
    result.signature = signature_of(parse.sema(), kernel);
    if (!result.signature.unsupported.empty())
        report_error(context.getDiagnostics(), result.signature.unsupported_location,
                     "sprue does not support " + result.signature.unsupported);

    SmallVector<ValueDecl *> roots = {kernel};
    SmallVector<const Expr *> expressions;
    for (const Input &input : result.signature.inputs) {
        for (Expr *expression : {input.slot_expression, input.condition}) {
            if (!expression)
                continue;
            expressions.push_back(expression);
            roots.push_back(function_returning(context, expression, roots.size()));
        }
    }
    result.reached = reach.from(roots);
    if (parse.has_failed())
        return result;

    llvm::LLVMContext llvm_context;
    llvm_context.setDiscardValueNames(true);
    std::unique_ptr<CodeGenerator> generator = CreateLLVMCodeGen(parse.clang, "kernel", llvm_context);
    generator->Initialize(context);
    for (ValueDecl *definition : result.reached)
        generator->HandleTopLevelDecl(DeclGroupRef(definition));
    llvm::Function *code = function_in(*generator, kernel);
    Evaluators evaluators;
    for (auto [expression, root] : zip(expressions, drop_begin(roots)))
        evaluators[expression] = function_in(*generator, cast<FunctionDecl>(root));
    generator->HandleTranslationUnit(context);
    if (parse.has_failed())
        return result;

    llvm::Module &module = *generator->GetModule();
    llvm::Function *entry = add_entry(parse.sema(), kernel, result.signature, code, evaluators);
    tidy_module(module, entry, parse.may_contract);
    llvm::raw_svector_ostream out(result.bitcode);
    llvm::WriteBitcodeToFile(module, out);
    return result;
}

} // namespace msl
