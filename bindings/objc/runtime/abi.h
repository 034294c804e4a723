/* The structures that Clang emits for -fobjc-runtime=gnustep-1.5.
 *
 * Debian's Foundation runs on GCC's runtime. Clang's mode for that runtime is its oldest: it has no
 * subscripting, no ARC, no automatic properties and no instance variables in an @implementation.
 * The GNUstep 1.5 mode has them all and nearly the same structures, so programs are compiled in
 * that mode, and this folder makes up the difference. */
#ifndef SPRUE_OBJC_ABI_H
#define SPRUE_OBJC_ABI_H

#include <stddef.h>
#include <stdint.h>

enum { GCC_MODULE_VERSION = 8, GCC_PROTOCOL_VERSION = 2, CLANG_PROTOCOL_VERSION = 3 };

enum { INFO_CLASS = 0x1, INFO_METACLASS = 0x2, INFO_CLANG_EXTENSIONS = 0x10 };

typedef struct abi_protocol {
    uintptr_t version; /* the runtime replaces it with a class */
    const char *name;
    struct abi_protocol_list *parents;
} abi_protocol;

typedef struct abi_protocol_list {
    struct abi_protocol_list *next;
    size_t count;
    abi_protocol *items[];
} abi_protocol_list;

typedef struct abi_ivar {
    const char *name;
    const char *type;
    int offset;
} abi_ivar;

typedef struct abi_ivar_list {
    int count;
    abi_ivar items[];
} abi_ivar_list;

typedef struct abi_class {
    struct abi_class *metaclass;
    const char *superclass_name; /* the runtime replaces it with a class */
    const char *name;
    long version;
    unsigned long info;
    long instance_size;
    abi_ivar_list *ivars;
    void *methods;
    void *dispatch_table;
    void *subclasses;
    void *sibling;
    abi_protocol_list *protocols;
    void *collector_type;
    /* GCC's classes end here. */
    long abi_version;
    int **ivar_offsets; /* the copies that compiled code reads */
} abi_class;

typedef struct abi_category {
    const char *name;
    const char *class_name;
    void *instance_methods;
    void *class_methods;
    abi_protocol_list *protocols;
} abi_category;

typedef struct abi_symbols {
    unsigned long selector_count;
    void *selectors;
    unsigned short class_count;
    unsigned short category_count;
    void *definitions[]; /* the classes, the categories, then the string constants or NULL */
} abi_symbols;

typedef struct abi_module {
    unsigned long version;
    unsigned long size;
    const char *name;
    abi_symbols *symbols;
} abi_module;

/* Turns zeroed storage, whose address objects already hold as their class, into a subclass of a
 * loaded class. */
void abi_define_class(void *storage, const char *name, const char *superclass_name);

#endif
