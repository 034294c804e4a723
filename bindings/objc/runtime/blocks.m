/* Makes blocks and dispatch objects answer messages, and blocks retain the objects they capture. */
#import <Foundation/Foundation.h>

#include "abi.h"

#include <Block_private.h>

extern void *_dispatch_object_class[32];

void __real__Block_object_assign(void *destination, const void *captured, int kind);
void __real__Block_object_dispose(const void *captured, int kind);

void __wrap__Block_object_assign(void *destination, const void *captured, int kind)
{
    if (kind == BLOCK_FIELD_IS_OBJECT)
        *(id *)destination = [(id)captured retain];
    else
        __real__Block_object_assign(destination, captured, kind);
}

void __wrap__Block_object_dispose(const void *captured, int kind)
{
    if (kind == BLOCK_FIELD_IS_OBJECT)
        [(id)captured release];
    else
        __real__Block_object_dispose(captured, kind);
}

/* Debian's blocks runtime marks a copy with a flag, and leaves its class as it was. */
static bool is_on_heap(id block)
{
    const struct Block_layout *layout = (const void *)block;
    return __atomic_load_n(&layout->flags, __ATOMIC_RELAXED) & BLOCK_NEEDS_FREE;
}

@interface SprueBlock : NSObject <NSCopying>
@end

@implementation SprueBlock

- (id)copyWithZone:(NSZone *)zone
{
    return Block_copy(self);
}

- (id)retain
{
    return is_on_heap(self) ? Block_copy(self) : self;
}

- (oneway void)release
{
    if (is_on_heap(self))
        Block_release(self);
}

- (id)autorelease
{
    if (is_on_heap(self))
        [NSAutoreleasePool addObject:self];
    return self;
}

- (NSUInteger)retainCount
{
    return 1;
}

@end

@interface SprueDispatchObject : NSObject
@end

@implementation SprueDispatchObject

- (id)retain
{
    dispatch_retain(self);
    return self;
}

- (oneway void)release
{
    dispatch_release(self);
}

- (id)autorelease
{
    [NSAutoreleasePool addObject:self];
    return self;
}

- (NSUInteger)retainCount
{
    return 1;
}

@end

__attribute__((constructor)) static void define_classes(void)
{
    abi_define_class(_NSConcreteStackBlock, "SprueConcreteStackBlock", "SprueBlock");
    abi_define_class(_NSConcreteGlobalBlock, "SprueConcreteGlobalBlock", "SprueBlock");
    abi_define_class(_NSConcreteMallocBlock, "SprueConcreteHeapBlock", "SprueBlock");
    abi_define_class(_dispatch_object_class, "SprueConcreteDispatchObject", "SprueDispatchObject");
}
