/* Fails at the user's line on what is still there after inlining and simplifying, and that no back
 * end can run. */
#include "ir/builtins.h"
#include "ir/edit.h"
#include "ir/passes.h"

#include <stdlib.h>
#include <string.h>

/* The C++ runtime's, which LLVM already brings into the process. */
// NOLINTNEXTLINE(bugprone-reserved-identifier)
extern char *__cxa_demangle(const char *mangled, char *buffer, size_t *length, int *status);

static const char *source_name(ir_context *ir, LLVMValueRef global)
{
    const char *name = ir_name(global);
    char *plain = strncmp(name, "_Z", 2) == 0 ? __cxa_demangle(name, NULL, NULL, NULL) : NULL;
    const char *copy = plain ? arena_copy_string(&ir->memory, plain) : NULL;
    free(plain);
    return copy ? copy : name;
}

static void refuse_call(ir_context *ir, LLVMValueRef call)
{
    LLVMValueRef callee = ir_callee(call);
    if (!callee)
        ir_fail(ir, SPRUE_ERROR_UNSUPPORTED, call, "inline assembly is not supported");
    if (!LLVMIsDeclaration(callee))
        ir_fail(ir, SPRUE_ERROR_COMPILE, call, "the recursion of '%s' cannot be removed",
                source_name(ir, callee));
    if (!LLVMGetIntrinsicID(callee) && !builtin_of_function(callee))
        ir_fail(ir, SPRUE_ERROR_COMPILE, call, "'%s' is declared but has no definition",
                source_name(ir, callee));
}

/* An instruction that uses `value`, perhaps through constant expressions. */
static LLVMValueRef find_user(LLVMValueRef value)
{
    FOR_EACH_USE (use, value) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAConstantExpr(user))
            user = find_user(user);
        if (user && LLVMIsAInstruction(user))
            return user;
    }
    return NULL;
}

static void refuse_variable(ir_context *ir, LLVMValueRef global, const sprue_kernel_info *info)
{
    static const char prefix[] = "sprue.constant.";
    LLVMValueRef user = find_user(global);
    if (strncmp(ir_name(global), prefix, strlen(prefix)) != 0)
        ir_fail(ir, SPRUE_ERROR_COMPILE, user, "'%s' is declared but has no definition",
                source_name(ir, global));

    unsigned long index = strtoul(ir_name(global) + strlen(prefix), NULL, 10);
    const char *name = "";
    for (uint32_t i = 0; i < info->constant_count; i++)
        if (info->constants[i]->index == index)
            name = info->constants[i]->name;
    ir_fail(ir, SPRUE_ERROR_COMPILE, user,
            "function constant '%s' (index %lu) is used by '%s' but was not set", name, index,
            info->name);
}

void ir_refuse_leftovers(ir_context *ir, const ir_request *request)
{
    FOR_EACH_IN_FUNCTION (instruction, ir->kernel) {
        if (LLVMIsACallInst(instruction))
            refuse_call(ir, instruction);
        if (LLVMIsAAllocaInst(instruction) && !LLVMIsAConstantInt(LLVMGetOperand(instruction, 0)))
            ir_fail(ir, SPRUE_ERROR_COMPILE, instruction, "an array's length must be a constant");
    }
    for (LLVMValueRef global = LLVMGetFirstGlobal(ir->module); global;
         global = LLVMGetNextGlobal(global))
        if (LLVMIsDeclaration(global))
            refuse_variable(ir, global, request->info);
}
