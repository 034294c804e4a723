// What every other header uses to declare things. Macros that depend on the options, such as
// __METAL_VERSION__, have their real values only after the library: see src/msl/dialect.cpp.
#pragma once

// The triple is only a vehicle: headers shared with CUDA must not take their CUDA branches.
#undef __CUDA_ARCH__
#undef __NVPTX__
#undef __PTX__

#define __METAL__ 1
#define __METAL_VERSION__ 320
#define __AIR64__ 1
#define __APPLE__ 1

// Every call is inlined, whatever its attributes.
#define METAL_FUNC inline

// Binds a function to a built-in of docs/kernel-ir.md:
//     uint __ballot(bool) __BUILTIN("sprue.ballot");
#define __BUILTIN(name) __asm__(name)

// A last template parameter that removes an overload unless the condition holds.
#define __IF(...) ::metal::enable_if_t<(__VA_ARGS__), int> = 0

// Whether fast math is on. It is defined after the library, so it cannot go in `if constexpr`, but
// `if` and `?:` emit only the branch that it chooses.
extern constant bool __fast_math;

bool __is_constant_defined(constant void *) __BUILTIN("sprue.constant_defined");
#define is_function_constant_defined(name) __is_constant_defined(&(name))

#define NULL __null
#define assert(...) ((void)0)
#define offsetof(type, member) __builtin_offsetof(type, member)
