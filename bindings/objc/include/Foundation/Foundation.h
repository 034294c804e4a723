/* GNUstep's Foundation, with what Apple's brings along. */
#pragma once
#pragma clang system_header

#include <Availability.h>
#include <TargetConditionals.h>
#include <mach/mach.h>

#include_next <Foundation/Foundation.h>

#include <dispatch/dispatch.h>

#ifndef NS_INLINE
#define NS_INLINE static inline
#endif
#define NS_NOESCAPE __attribute__((noescape))
#define NS_SWIFT_NAME(name)
#define NS_SWIFT_UNAVAILABLE(reason)

typedef double CFTimeInterval;
