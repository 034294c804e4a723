#include <sprue/rules.h>

#include <stddef.h>

typedef struct rule_entry {
    sprue_rule rule;
    const char *name;
    const char *advice;
} rule_entry;

#define ENTRY(constant, number, name, advice) {SPRUE_RULE_##constant, name, advice},
static const rule_entry entries[] = {SPRUE_RULES(ENTRY){SPRUE_RULE_NONE, NULL, NULL}};

static const rule_entry *find_entry(sprue_rule rule)
{
    const rule_entry *entry = entries;
    while (entry->rule != rule && entry->rule != SPRUE_RULE_NONE)
        entry++;
    return entry;
}

const char *sprue_rule_name(sprue_rule rule)
{
    return find_entry(rule)->name;
}

const char *sprue_rule_advice(sprue_rule rule)
{
    return find_entry(rule)->advice;
}
