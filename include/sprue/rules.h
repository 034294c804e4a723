/* The validation rules. Names and numbers never change once released. */
#ifndef SPRUE_RULES_H
#define SPRUE_RULES_H

#ifdef __cplusplus
extern "C" {
#endif

/* X(constant, number, name in messages, what to do about it) */
#define SPRUE_RULES(X)                                                                             \
    X(KERNEL_FAULT, 201, "kernel-fault", "keep every access inside the buffer that it belongs to") \
    X(TIMEOUT, 202, "timeout", "look for a loop that never ends, or raise the time limit")

typedef enum sprue_rule {
    SPRUE_RULE_NONE = 0,
#define SPRUE_RULE_CONSTANT(constant, number, name, advice) SPRUE_RULE_##constant = (number),
    SPRUE_RULES(SPRUE_RULE_CONSTANT)
#undef SPRUE_RULE_CONSTANT
} sprue_rule;

/* Such as "kernel-fault". NULL for SPRUE_RULE_NONE and for unknown numbers. */
const char *sprue_rule_name(sprue_rule rule);

/* One line on how to obey the rule. NULL where sprue_rule_name() is. */
const char *sprue_rule_advice(sprue_rule rule);

#ifdef __cplusplus
}
#endif
#endif
