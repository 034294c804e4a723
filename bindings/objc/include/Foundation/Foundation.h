/* GNUstep's Foundation, with what Apple's brings along. */
#pragma once
#pragma clang system_header

#include <Availability.h>
#include <TargetConditionals.h>
#include <mach/mach.h>

/* GNUstep's string factories return `id`, which has no properties. The two that programs follow
 * with a dot are declared again, with Apple's type. */
#define stringWithFormat untypedStringWithFormat
#define stringWithUTF8String untypedStringWithUTF8String
#include_next <Foundation/Foundation.h>
#undef stringWithFormat
#undef stringWithUTF8String

@interface NSString (SprueTypedFactories)
+ (instancetype)stringWithFormat:(NSString *)format, ... NS_FORMAT_FUNCTION(1, 2);
+ (instancetype)stringWithUTF8String:(const char *)text;
@end

#include <dispatch/dispatch.h>

#ifdef __cplusplus
#undef FOUNDATION_EXPORT
#define FOUNDATION_EXPORT extern "C"
#endif

#ifndef NS_INLINE
#define NS_INLINE static inline
#endif
#define NS_NOESCAPE __attribute__((noescape))
#define NS_SWIFT_NAME(name)
#define NS_SWIFT_UNAVAILABLE(reason)

typedef double CFTimeInterval;
