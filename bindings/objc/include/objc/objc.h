/* GCC's nil has the type `id`. Apple's is a null pointer, and programs pass it as any pointer. */
#pragma once
#pragma clang system_header

#include_next <objc/objc.h>

#undef nil
#undef Nil
#ifdef __cplusplus
#define nil nullptr
#else
#define nil ((void *)0)
#endif
#define Nil nil
