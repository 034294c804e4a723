/* The calls that take blocks, over those that take functions. */
#include <dispatch/dispatch.h>

#include <Block.h>

static void call(void *block)
{
    ((dispatch_block_t)block)();
}

static void call_and_release(void *block)
{
    call(block);
    Block_release(block);
}

static void call_with_index(void *block, size_t index)
{
    ((void (^)(size_t))block)(index);
}

void dispatch_async(dispatch_queue_t queue, dispatch_block_t block)
{
    dispatch_async_f(queue, Block_copy(block), call_and_release);
}

void dispatch_sync(dispatch_queue_t queue, dispatch_block_t block)
{
    dispatch_sync_f(queue, block, call);
}

void dispatch_apply(size_t count, dispatch_queue_t queue, void (^block)(size_t index))
{
    dispatch_apply_f(count, queue, block, call_with_index);
}

void dispatch_once(dispatch_once_t *state, dispatch_block_t block)
{
    dispatch_once_f(state, block, call);
}

void dispatch_group_async(dispatch_group_t group, dispatch_queue_t queue, dispatch_block_t block)
{
    dispatch_group_async_f(group, queue, Block_copy(block), call_and_release);
}

void dispatch_group_notify(dispatch_group_t group, dispatch_queue_t queue, dispatch_block_t block)
{
    dispatch_group_notify_f(group, queue, Block_copy(block), call_and_release);
}
