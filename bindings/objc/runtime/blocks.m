/* Makes blocks and dispatch objects answer messages, and blocks retain the objects they capture. */
#import <Foundation/Foundation.h>

#include "abi.h"

/* What a block's copy helper says of a captured variable that holds an object. */
enum { CAPTURED_OBJECT = 3 };

extern void *_NSConcreteGlobalBlock[32];
extern void *_NSConcreteMallocBlock[32];
extern void *_NSConcreteStackBlock[32];
extern void *_dispatch_object_class[32];

void __real__Block_object_assign(void *destination, const void *captured, int kind);
void __real__Block_object_dispose(const void *captured, int kind);

void __wrap__Block_object_assign(void *destination, const void *captured, int kind)
{
    if (kind == CAPTURED_OBJECT)
        *(id *)destination = [(id)captured retain];
    else
        __real__Block_object_assign(destination, captured, kind);
}

void __wrap__Block_object_dispose(const void *captured, int kind)
{
    if (kind == CAPTURED_OBJECT)
        [(id)captured release];
    else
        __real__Block_object_dispose(captured, kind);
}

/* A block on the stack or in static storage. */
@interface SprueBlock : NSObject <NSCopying>
@end

@implementation SprueBlock

- (id)copyWithZone:(NSZone *)zone
{
    return Block_copy(self);
}

- (id)retain
{
    return self;
}

- (oneway void)release
{
}

- (id)autorelease
{
    return self;
}

- (NSUInteger)retainCount
{
    return 1;
}

@end

@interface SprueHeapBlock : SprueBlock
@end

@implementation SprueHeapBlock

- (id)retain
{
    return Block_copy(self);
}

- (oneway void)release
{
    Block_release(self);
}

- (id)autorelease
{
    [NSAutoreleasePool addObject:self];
    return self;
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
    abi_define_class(_NSConcreteMallocBlock, "SprueConcreteHeapBlock", "SprueHeapBlock");
    abi_define_class(_dispatch_object_class, "SprueConcreteDispatchObject", "SprueDispatchObject");
}
