/* The rules that data can break, and a way to word a problem without allocating. */
#ifndef TLD_BASE_PROBLEM_H
#define TLD_BASE_PROBLEM_H

#include <stdarg.h>
#include <tldecode/status.h>

#include "base/compiler.h"

/* Users' scripts name these, so a rule keeps its name for good. */
#define TLD_RULES(X)                                                                               \
    X(CUT_PACKET, "cut-packet", TLD_ERROR)                                                         \
    X(GARBAGE, "garbage", TLD_ERROR)                                                               \
    X(BAD_LENGTH, "bad-length", TLD_ERROR)                                                         \
    X(BAD_PACKET, "bad-packet", TLD_ERROR)                                                         \
    X(UNDECLARED_MESSAGE, "undeclared-message", TLD_ERROR)                                         \
    X(LOST_BYTES, "lost-bytes", TLD_ERROR)                                                         \
    X(LOST_PACKETS, "lost-packets", TLD_ERROR)                                                     \
    X(TEXT_MODE, "text-mode", TLD_ERROR)                                                           \
    X(BAD_CONTAINER, "bad-container", TLD_ERROR)                                                   \
    X(NO_METADATA, "no-metadata", TLD_WARNING)                                                     \
    X(UNREADABLE, "unreadable", TLD_ERROR)                                                         \
    X(NO_NETWORK, "no-network", TLD_ERROR)                                                         \
    X(HALF_DECLARED, "half-declared-network", TLD_ERROR)                                           \
    X(END_BEFORE_START, "end-before-start", TLD_ERROR)                                             \
    X(UNFINISHED_INFERENCE, "unfinished-inference", TLD_ERROR)                                     \
    X(UNFINISHED_SPAN, "unfinished-span", TLD_WARNING)                                             \
    X(UNDECLARED_COUNTER, "undeclared-counter", TLD_ERROR)                                         \
    X(DANGLING_REFERENCE, "dangling-reference", TLD_ERROR)                                         \
    X(DUPLICATE_GUID, "duplicate-guid", TLD_ERROR)                                                 \
    X(UNDECLARED_WORKLOAD, "undeclared-workload", TLD_NOTE)                                        \
    X(NEVER_ACKNOWLEDGED, "never-acknowledged", TLD_ERROR)                                         \
    X(NO_SPANS, "no-spans", TLD_WARNING)                                                           \
    X(TOO_FEW_INFERENCES, "too-few-inferences", TLD_ERROR)                                         \
    X(OUTLINE_DIFFERS, "outline-differs", TLD_ERROR)                                               \
    X(OVER_BUDGET, "over-budget", TLD_ERROR)                                                       \
    X(UNMATCHED_BUDGET, "unmatched-budget", TLD_ERROR)                                             \
    X(BAD_JSON, "bad-json", TLD_ERROR)                                                             \
    X(UNEVEN_ARRAYS, "uneven-arrays", TLD_WARNING)                                                 \
    X(ZERO_KERNEL_TIME, "zero-kernel-time", TLD_WARNING)                                           \
    X(UNATTRIBUTED, "unattributed-time", TLD_WARNING)                                              \
    X(FALLBACK, "cpuref-fallback", TLD_WARNING)                                                    \
    X(GPU_HOST_TIME, "gpu-host-time", TLD_WARNING)                                                 \
    X(SLOW_FIRST_INFERENCE, "slow-first-inference", TLD_NOTE)                                      \
    X(LIMIT, "limit", TLD_ERROR)                                                                   \
    X(UNKNOWN_PACKET, "unknown-packet", TLD_WARNING)                                               \
    X(ODD_DECLARATION, "odd-declaration", TLD_WARNING)                                             \
    X(INFERRED_LAYOUT, "inferred-layout", TLD_WARNING)

typedef enum tld_rule {
#define X(id, name, severity) TLD_RULE_##id,
    TLD_RULES(X)
#undef X
    TLD_RULE_COUNT
} tld_rule;

enum {
    TLD_MESSAGE_SIZE = 512
};

/* In a function whose last named parameter is `format`: snprintf() with its variable arguments. */
#define TLD_FORMAT_INTO(buffer, size, format)                                                      \
    do {                                                                                           \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        (void)vsnprintf(buffer, size, format, arguments);                                          \
        va_end(arguments);                                                                         \
    } while (0)

typedef struct tld_problem_sink {
    tld_problem_fn *fn;
    void *user;
} tld_problem_sink;

const char *tld_rule_name(tld_rule rule);

/* Words a problem and returns what the sink does; a sink with no function accepts everything. */
tld_status tld_report(const tld_problem_sink *sink, tld_rule rule, uint64_t offset,
                      const char *format, ...) TLD_PRINTF(4, 5) TLD_COLD;

/* The ending that makes a noun plural, if `count` calls for one. */
static inline const char *tld_plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

#endif
