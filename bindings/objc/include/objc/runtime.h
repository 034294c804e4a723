/* GCC's inline object_getClass() looks inside an `id`, which ARC forbids. This gives it a struct.
 */
#pragma once
#pragma clang system_header

#include <objc/objc.h>

#if __has_feature(objc_arc)
#define object_getClass(parameter) _object_getClassOfStruct(struct objc_object *object)
#include_next <objc/runtime.h>
#undef object_getClass

static inline Class object_getClass(id object)
{
    return _object_getClassOfStruct((__bridge struct objc_object *)object);
}
#else
#include_next <objc/runtime.h>
#endif
