/* The validation rules. Names and numbers never change once released. */
#ifndef SPRUE_RULES_H
#define SPRUE_RULES_H

#ifdef __cplusplus
extern "C" {
#endif

/* X(constant, number, name in messages, what to do about it) */
#define SPRUE_RULES(X)                                                                             \
    X(MISSING_BINDING, 101, "missing-binding", "bind every argument that the kernel uses")         \
    X(BINDING_TOO_SMALL, 102, "binding-too-small",                                                 \
      "bind at least one whole value of the argument's type")                                      \
    X(GROUP_MEMORY_LENGTH, 103, "group-memory-length", "round the length up to a multiple of 16")  \
    X(GROUP_TOO_LARGE, 104, "group-too-large",                                                     \
      "keep a group within the pipeline's maxTotalThreadsPerThreadgroup")                          \
    X(GROUP_MEMORY_TOO_LARGE, 105, "group-memory-too-large",                                       \
      "keep threadgroup variables and arguments together within the family's limit")               \
    X(GRID_TOO_LARGE, 106, "grid-too-large", "keep each axis of the grid below 2^32 threads")      \
    X(UNSUPPORTED_ON_FAMILY, 107, "unsupported-on-family",                                         \
      "ask the device for its family, and take another path on older ones")                        \
    X(TEXTURE_USAGE, 108, "texture-usage",                                                         \
      "give the texture a type, format and usage that allow the access")                           \
    X(HANDLER_AFTER_COMMIT, 109, "handler-after-commit", "add handlers before the commit")         \
    X(ENCODER_NOT_ENDED, 110, "encoder-not-ended",                                                 \
      "end each encoder before the next one, an event or the commit")                              \
    X(ALREADY_COMMITTED, 111, "already-committed",                                                 \
      "make a new command buffer for each submission")                                             \
    X(ENCODER_ENDED, 112, "encoder-ended", "make a new encoder for further commands")              \
    X(MISSING_PIPELINE, 113, "missing-pipeline", "set a pipeline before the dispatch")             \
    X(GROUP_SIZE, 114, "group-size",                                                               \
      "give each axis at least one thread, and keep the pipeline descriptor's promises")           \
    X(OFFSET_ALIGNMENT, 115, "offset-alignment", "align the offset to the argument's type")        \
    X(OUT_OF_RANGE, 116, "out-of-range", "keep slots, offsets and ranges within their limits")     \
    X(OVERLAPPING_COPY, 117, "overlapping-copy", "copy through another buffer")                    \
    X(WRONG_OBJECT, 118, "wrong-object",                                                           \
      "pass an object of the kind that the call takes, made by the same device")                   \
    X(STORAGE_MODE, 119, "storage-mode", "reach private resources through a blit")                 \
    X(INDIRECT_COMMAND, 120, "indirect-command",                                                   \
      "encode only what the descriptor of the indirect command buffer allows")                     \
    X(ENDLESS_WAIT, 121, "endless-wait",                                                           \
      "commit a command buffer, and all enqueued before it, before waiting for it")                \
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
