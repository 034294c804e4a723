#include "msl/entry.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/ReplaceConstant.h>

namespace msl
{
namespace
{

using llvm::Value;

constexpr uint64_t WORD_SIZE = 8;

Value *allocate(llvm::IRBuilder<> &ir, const ASTContext &context, QualType type)
{
    TypeInfoChars layout = context.getTypeInfoInChars(type);
    llvm::AllocaInst *memory =
        ir.CreateAlloca(llvm::ArrayType::get(ir.getInt8Ty(), layout.Width.getQuantity()));
    memory->setAlignment(layout.Align.getAsAlign());
    return memory;
}

void store_at(llvm::IRBuilder<> &ir, Value *value, Value *memory, uint64_t offset)
{
    ir.CreateStore(value, ir.CreateConstInBoundsGEP1_64(ir.getInt8Ty(), memory, offset));
}

void store_position(llvm::IRBuilder<> &ir, Sema &sema, const Input &input, Value *memory)
{
    TypeShape shape = shape_of(sema, input.type);
    uint64_t size = sprue_scalar_size(shape.scalar);
    for (unsigned axis = 0; axis < std::max<uint64_t>(shape.count, 1); axis++)
        store_at(ir, ir.CreateTrunc(input.position->emit(ir, axis), ir.getIntNTy(size * CHAR_BIT)),
                 memory, input.offset + axis * size);
}

// Each parameter is put together in memory, since it may be a struct of many inputs.
class EntryBuilder
{
public:
    EntryBuilder(Sema &sema, llvm::Function *entry, const Evaluators &evaluators)
        : sema(sema), evaluators(evaluators),
          ir(llvm::BasicBlock::Create(entry->getContext(), "", entry))
    {
        if (llvm::DISubprogram *scope = entry->getSubprogram())
            ir.SetCurrentDebugLocation(
                llvm::DILocation::get(entry->getContext(), scope->getLine(), 0, scope));
    }

    void build(const FunctionDecl *kernel, const Signature &signature, llvm::Function *code)
    {
        for (const ParmVarDecl *parameter : kernel->parameters())
            parameters.push_back(allocate(ir, sema.Context, parameter->getType()));
        for (const Input &input : signature.inputs)
            if (input.position)
                store_position(ir, sema, input, parameters[input.parameter]);
            else
                store_resource(input);

        SmallVector<Value *> arguments;
        for (auto [parameter, memory, formal] : zip(kernel->parameters(), parameters, code->args()))
            // This target passes every class by address.
            arguments.push_back(parameter->getType()->isRecordType()
                                    ? memory
                                    : ir.CreateLoad(formal.getType(), memory));
        ir.CreateCall(code, arguments)->setAttributes(code->getAttributes());
        ir.CreateRetVoid();
    }

private:
    Sema &sema;
    const Evaluators &evaluators;
    llvm::IRBuilder<> ir;
    SmallVector<Value *> parameters;
    uint32_t next_argument = 0, next_word = 0;

    void store_resource(const Input &input)
    {
        if (input.condition || input.slot_expression) {
            Value *slot = input.slot
                              ? ir.getInt32(*input.slot)
                              : ir.CreateTrunc(evaluate(input.slot_expression), ir.getInt32Ty());
            Value *is_enabled =
                input.condition ? ir.CreateIsNotNull(evaluate(input.condition)) : ir.getTrue();
            call_built_in(
                ir, "sprue.bind", ir.getVoidTy(),
                {ir.getInt32(next_argument), slot, ir.CreateZExt(is_enabled, ir.getInt32Ty())});
        }
        next_argument++;
        for (uint32_t i = 0; i < input.slot_count; i++)
            store_at(ir, fetch(input, ir.getInt32(next_word++)), parameters[input.parameter],
                     input.offset + i * WORD_SIZE);
    }

    Value *evaluate(const Expr *expression) { return ir.CreateCall(evaluators.lookup(expression)); }

    Value *fetch(const Input &input, Value *word)
    {
        if (input.kind == SPRUE_ARGUMENT_SAMPLER)
            return call_built_in(ir, "sprue.word", ir.getInt64Ty(), word);
        if (input.kind == SPRUE_ARGUMENT_THREADGROUP)
            return call_built_in(ir, "sprue.threadgroup", ir.getPtrTy(THREADGROUP), word);
        Value *address = call_built_in(ir, "sprue.buffer", ir.getPtrTy(DEVICE), word);
        if (input.kind == SPRUE_ARGUMENT_TEXTURE)
            return address;
        return ir.CreateAddrSpaceCast(address, ir.getPtrTy(space_of(input.type->getPointeeType())));
    }
};

} // namespace

llvm::Function *add_entry(Sema &sema, const FunctionDecl *kernel, const Signature &signature,
                          llvm::Function *code, const Evaluators &evaluators)
{
    auto *type = llvm::FunctionType::get(llvm::Type::getVoidTy(code->getContext()), false);
    auto *entry = llvm::Function::Create(type, llvm::Function::ExternalLinkage, "sprue.kernel",
                                         code->getParent());
    if (llvm::DISubprogram *scope = code->getSubprogram())
        entry->setSubprogram(llvm::MDNode::replaceWithDistinct(scope->clone()));
    EntryBuilder(sema, entry, evaluators).build(kernel, signature, code);
    return entry;
}

void localise_position(Sema &sema, const VarDecl *variable, llvm::GlobalVariable *global)
{
    Input input = signature_of(sema, variable).inputs.front();
    llvm::convertUsersOfConstantsToInstructions({global});
    llvm::DenseMap<llvm::Function *, Value *> copies;
    for (llvm::Use &use : llvm::make_early_inc_range(global->uses())) {
        auto *user = dyn_cast<llvm::Instruction>(use.getUser());
        if (!user)
            continue;
        Value *&copy = copies[user->getFunction()];
        if (!copy) {
            llvm::IRBuilder<> ir(&user->getFunction()->front().front());
            Value *memory = allocate(ir, sema.Context, input.type);
            store_position(ir, sema, input, memory);
            copy = ir.CreateAddrSpaceCast(memory, global->getType());
        }
        use.set(copy);
    }
}

} // namespace msl
