/* Rewrites each module that Clang emitted into what GCC's runtime loads. Programs are linked with
 * --wrap=__objc_exec_class, which sends their modules here first. */
#include "abi.h"

#include "core/basics.h"

#include <objc/runtime.h>

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { OBJECT_ALIGNMENT = 16 };

void __real___objc_exec_class(abi_module *module);

/* A class whose superclass has no size yet, because it comes in a later module. The dynamic loader
 * runs one module's constructor at a time, so the list needs no lock. */
typedef struct waiting_class {
    struct waiting_class *next;
    abi_class *definition;
    const char *superclass_name;
    bool is_laid_out;
} waiting_class;

static waiting_class *waiting_classes;

static void *allocate_or_stop(size_t size)
{
    void *memory = calloc(1, size);
    if (!memory) {
        /* No caller can be told, and the class would corrupt its instances. */
        perror("sprue-objc: cannot load a class");
        abort();
    }
    return memory;
}

static void relabel_protocols(abi_protocol_list *list)
{
    for (size_t i = 0; list && i < list->count; i++) {
        abi_protocol *protocol = list->items[i];
        if (protocol->version == CLANG_PROTOCOL_VERSION) {
            protocol->version = GCC_PROTOCOL_VERSION;
            relabel_protocols(protocol->parents);
        }
    }
}

/* Negative while it is unknown. */
static long instance_size(const char *name)
{
    if (!name)
        return 0;
    for (waiting_class *entry = waiting_classes; entry; entry = entry->next)
        if (strcmp(entry->definition->name, name) == 0)
            return entry->is_laid_out ? entry->definition->instance_size : -1;
    const abi_class *loaded = (const abi_class *)objc_lookUpClass(name);
    return loaded ? loaded->instance_size : -1;
}

/* Clang gives a class's own size, negated, and offsets from the end of its superclass. They are
 * negative where it used that class's padding. Ending on the largest alignment keeps every variable
 * as aligned as Clang assumed. */
static void lay_out(abi_class *definition, long superclass_size)
{
    abi_ivar_list *ivars = definition->ivars;
    int count = ivars ? ivars->count : 0;
    long own_size = -definition->instance_size;
    long start = superclass_size;
    if (count > 0 && superclass_size > 0) {
        start -= MIN(ivars->items[0].offset, 0);
        start = (long)round_up(start + own_size, OBJECT_ALIGNMENT) - own_size;
    }
    for (int i = 0; i < count; i++) {
        ivars->items[i].offset += (int)start;
        *definition->ivar_offsets[i] = ivars->items[i].offset;
    }
    definition->instance_size = start + own_size;
}

static void lay_out_waiting_classes(void)
{
    for (bool progressed = true; progressed;) {
        progressed = false;
        for (waiting_class *entry = waiting_classes; entry; entry = entry->next) {
            long size = entry->is_laid_out ? -1 : instance_size(entry->superclass_name);
            if (size >= 0) {
                lay_out(entry->definition, size);
                entry->is_laid_out = progressed = true;
            }
        }
    }
}

static void forget_finished_classes(void)
{
    for (waiting_class **link = &waiting_classes; *link;) {
        waiting_class *entry = *link;
        if (entry->is_laid_out) {
            *link = entry->next;
            free(entry);
        } else {
            link = &entry->next;
        }
    }
}

static void adapt_class(abi_class *definition)
{
    /* To GCC's runtime this bit means "under construction". */
    definition->info &= ~INFO_CLANG_EXTENSIONS;
    definition->metaclass->info &= ~INFO_CLANG_EXTENSIONS;
    relabel_protocols(definition->protocols);

    waiting_class *entry = allocate_or_stop(sizeof *entry);
    *entry = (waiting_class){waiting_classes, definition, definition->superclass_name, false};
    waiting_classes = entry;
}

static void adapt_category(abi_category *category)
{
    relabel_protocols(category->protocols);
    /* Clang lists a module's protocols in a category of a class that only GNUstep's runtime has.
     * They are set up when the category finds its class, and nothing derives from this one. */
    if (strcmp(category->class_name, "__ObjC_Protocol_Holder_Ugly_Hack") == 0)
        category->class_name = "Protocol";
}

void __wrap___objc_exec_class(abi_module *module)
{
    if (module->version != GCC_MODULE_VERSION) {
        abi_symbols *symbols = module->symbols;
        for (unsigned i = 0; i < symbols->class_count; i++)
            adapt_class(symbols->definitions[i]);
        for (unsigned i = 0; i < symbols->category_count; i++)
            adapt_category(symbols->definitions[symbols->class_count + i]);
        module->version = GCC_MODULE_VERSION;
        module->size = sizeof *module;
    }
    lay_out_waiting_classes();
    __real___objc_exec_class(module);
    forget_finished_classes();
}

void abi_define_class(void *storage, const char *name, const char *superclass_name)
{
    /* The runtime keeps all three for the life of the process. */
    abi_class *metaclass = allocate_or_stop(sizeof *metaclass);
    abi_symbols *symbols = allocate_or_stop(sizeof *symbols + 2 * sizeof(void *));
    abi_module *module = allocate_or_stop(sizeof *module);

    *metaclass =
        (abi_class){.name = name, .info = INFO_METACLASS, .instance_size = sizeof *metaclass};
    *(abi_class *)storage = (abi_class){.metaclass = metaclass,
                                        .superclass_name = superclass_name,
                                        .name = name,
                                        .info = INFO_CLASS,
                                        .instance_size = sizeof(void *)};
    symbols->class_count = 1;
    symbols->definitions[0] = storage;
    *module = (abi_module){GCC_MODULE_VERSION, sizeof *module, name, symbols};
    __real___objc_exec_class(module);
}
