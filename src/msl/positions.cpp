#include "msl/positions.h"

#include "core/basics.h"

namespace msl
{
namespace
{

using Builder = llvm::IRBuilder<>;
using llvm::Value;

constexpr unsigned QUAD_WIDTH = 4;
constexpr char ZERO_ON_EACH_AXIS[] = "0"; // in place of a built-in's name

Value *on_axis(Builder &ir, StringRef built_in, unsigned axis)
{
    if (built_in == ZERO_ON_EACH_AXIS)
        return ir.getInt32(0);
    return call_built_in(ir, built_in, ir.getInt32Ty(), ir.getInt32(axis));
}

Value *lane(Builder &ir)
{
    return call_built_in(ir, "sprue.lane", ir.getInt32Ty());
}

Value *simdgroup(Builder &ir)
{
    return call_built_in(ir, "sprue.simdgroup", ir.getInt32Ty());
}

Value *simd_width(Builder &ir)
{
    return ir.getInt32(SIMD_WIDTH);
}

Value *thread_index(Builder &ir)
{
    Value *first = ir.CreateMul(simdgroup(ir), simd_width(ir), "", /*NUW=*/true, /*NSW=*/true);
    return ir.CreateAdd(first, lane(ir), "", /*NUW=*/true, /*NSW=*/true);
}

Value *lane_in_quad(Builder &ir)
{
    return ir.CreateURem(lane(ir), ir.getInt32(QUAD_WIDTH));
}

Value *quad_index(Builder &ir)
{
    return ir.CreateUDiv(thread_index(ir), ir.getInt32(QUAD_WIDTH));
}

// How many parts of `width` threads cover the real threadgroup, or the one that was asked for.
template <unsigned width, bool as_asked> Value *part_count(Builder &ir)
{
    Value *threads = ir.getInt32(1);
    for (unsigned axis = 0; axis < 3; axis++)
        threads = ir.CreateMul(
            on_axis(ir, as_asked ? "sprue.asked_group_size" : "sprue.group_size", axis), threads);
    return ir.CreateUDiv(ir.CreateAdd(threads, ir.getInt32(width - 1)), ir.getInt32(width));
}

constexpr Position positions[] = {
    {"thread_position_in_grid", "sprue.global_id"},
    {"thread_position_in_threadgroup", "sprue.local_id"},
    {"threadgroup_position_in_grid", "sprue.group_id"},
    {"threads_per_grid", "sprue.grid_size"},
    {"threads_per_threadgroup", "sprue.group_size"},
    {"dispatch_threads_per_threadgroup", "sprue.asked_group_size"},
    {"threadgroups_per_grid", "sprue.group_count"},
    // The stage-in region, which no host can set, so that it is always the whole grid.
    {"grid_origin", ZERO_ON_EACH_AXIS},
    {"grid_size", "sprue.grid_size"},
    {"thread_index_in_threadgroup", nullptr, thread_index},
    {"thread_index_in_simdgroup", nullptr, lane},
    {"simdgroup_index_in_threadgroup", nullptr, simdgroup},
    {"threads_per_simdgroup", nullptr, simd_width},
    {"thread_execution_width", nullptr, simd_width},
    {"simdgroups_per_threadgroup", nullptr, part_count<SIMD_WIDTH, false>},
    {"dispatch_simdgroups_per_threadgroup", nullptr, part_count<SIMD_WIDTH, true>},
    {"thread_index_in_quadgroup", nullptr, lane_in_quad},
    {"quadgroup_index_in_threadgroup", nullptr, quad_index},
    {"quadgroups_per_threadgroup", nullptr, part_count<QUAD_WIDTH, false>},
    {"dispatch_quadgroups_per_threadgroup", nullptr, part_count<QUAD_WIDTH, true>},
};

} // namespace

Value *Position::emit(Builder &ir, unsigned axis) const
{
    return has_axes() ? on_axis(ir, built_in, axis) : compute(ir);
}

ArrayRef<Position> all_positions()
{
    return positions;
}

const Position *find_position(StringRef name)
{
    for (const Position &position : positions)
        if (position.name == name)
            return &position;
    return nullptr;
}

bool is_position_variable(const VarDecl *variable)
{
    return llvm::any_of(
        variable->specific_attrs<AnnotateAttr>(),
        [](const AnnotateAttr *attribute) { return find_position(attribute->getAnnotation()); });
}

Value *call_built_in(Builder &ir, StringRef name, llvm::Type *result, ArrayRef<Value *> arguments)
{
    SmallVector<llvm::Type *> types;
    for (Value *argument : arguments)
        types.push_back(argument->getType());
    llvm::Module *module = ir.GetInsertBlock()->getModule();
    auto *type = llvm::FunctionType::get(result, types, /*isVarArg=*/false);
    return ir.CreateCall(module->getOrInsertFunction(name, type), arguments);
}

} // namespace msl
