/* The rules that data can break, and a way to word a problem without allocating. */
#ifndef TLD_BASE_PROBLEM_H
#define TLD_BASE_PROBLEM_H

#include <stdarg.h>
#include <stdio.h>
#include <tldecode/status.h>

#include "base/compiler.h"

/* What a rule is about. */
typedef enum tld_topic {
    TLD_ABOUT_INPUT, /* the bytes: an error here is damage, on which every command exits 1 */
    TLD_ABOUT_RUN,   /* what the application did: an error here fails check and diff */
    TLD_ABOUT_ADVICE /* how to read a sound run, or speed it up: check and diff leave these out */
} tld_topic;

/* Users' scripts name these, so a rule keeps its name for good. */
#define TLD_RULES(X)                                                                               \
    X(CUT_PACKET, "cut-packet", TLD_ERROR, INPUT)                                                  \
    X(GARBAGE, "garbage", TLD_ERROR, INPUT)                                                        \
    X(BAD_LENGTH, "bad-length", TLD_ERROR, INPUT)                                                  \
    X(BAD_PACKET, "bad-packet", TLD_ERROR, INPUT)                                                  \
    X(UNDECLARED_MESSAGE, "undeclared-message", TLD_ERROR, INPUT)                                  \
    X(LOST_BYTES, "lost-bytes", TLD_ERROR, INPUT)                                                  \
    X(LOST_PACKETS, "lost-packets", TLD_ERROR, INPUT)                                              \
    X(TEXT_MODE, "text-mode", TLD_ERROR, INPUT)                                                    \
    X(BAD_CONTAINER, "bad-container", TLD_ERROR, INPUT)                                            \
    X(NO_METADATA, "no-metadata", TLD_WARNING, INPUT)                                              \
    X(UNREADABLE, "unreadable", TLD_ERROR, INPUT)                                                  \
    X(NO_NETWORK, "no-network", TLD_ERROR, RUN)                                                    \
    X(HALF_DECLARED, "half-declared-network", TLD_ERROR, RUN)                                      \
    X(END_BEFORE_START, "end-before-start", TLD_ERROR, RUN)                                        \
    X(UNFINISHED_INFERENCE, "unfinished-inference", TLD_ERROR, RUN)                                \
    X(UNFINISHED_SPAN, "unfinished-span", TLD_WARNING, RUN)                                        \
    X(UNFINISHED_TRACE, "unfinished-trace", TLD_WARNING, RUN)                                      \
    X(UNDECLARED_COUNTER, "undeclared-counter", TLD_ERROR, RUN)                                    \
    X(DANGLING_REFERENCE, "dangling-reference", TLD_ERROR, RUN)                                    \
    X(DUPLICATE_GUID, "duplicate-guid", TLD_ERROR, RUN)                                            \
    X(UNDECLARED_WORKLOAD, "undeclared-workload", TLD_WARNING, RUN)                                \
    X(NEVER_ACKNOWLEDGED, "never-acknowledged", TLD_ERROR, RUN)                                    \
    X(NO_SPANS, "no-spans", TLD_WARNING, RUN)                                                      \
    X(TOO_FEW_INFERENCES, "too-few-inferences", TLD_ERROR, RUN)                                    \
    X(OUTLINE_DIFFERS, "outline-differs", TLD_ERROR, RUN)                                          \
    X(OVER_BUDGET, "over-budget", TLD_ERROR, RUN)                                                  \
    X(UNMATCHED_BUDGET, "unmatched-budget", TLD_ERROR, RUN)                                        \
    X(BAD_JSON, "bad-json", TLD_ERROR, INPUT)                                                      \
    X(UNEVEN_ARRAYS, "uneven-arrays", TLD_WARNING, RUN)                                            \
    X(STRAY_TEXT, "stray-text", TLD_WARNING, INPUT)                                                \
    X(ZERO_KERNEL_TIME, "zero-kernel-time", TLD_WARNING, ADVICE)                                   \
    X(UNATTRIBUTED, "unattributed-time", TLD_WARNING, RUN)                                         \
    X(FALLBACK, "cpuref-fallback", TLD_WARNING, ADVICE)                                            \
    X(GPU_HOST_TIME, "gpu-host-time", TLD_WARNING, ADVICE)                                         \
    X(SLOW_FIRST_INFERENCE, "slow-first-inference", TLD_NOTE, ADVICE)                              \
    X(LIMIT, "limit", TLD_ERROR, INPUT)                                                            \
    X(MISSING_COUNTERS, "missing-counters", TLD_WARNING, INPUT)                                    \
    X(SHARED_COUNTERS, "shared-counters", TLD_WARNING, INPUT)                                      \
    X(SHARED_GUIDS, "shared-guids", TLD_WARNING, INPUT)                                            \
    X(UNKNOWN_PACKET, "unknown-packet", TLD_WARNING, INPUT)                                        \
    X(ODD_DECLARATION, "odd-declaration", TLD_WARNING, INPUT)                                      \
    X(INFERRED_LAYOUT, "inferred-layout", TLD_WARNING, INPUT)                                      \
    X(ASYNCHRONOUS, "asynchronous", TLD_WARNING, RUN)                                              \
    X(FAILED_INFERENCE, "failed-inference", TLD_ERROR, RUN)                                        \
    X(UNTIMED_WORK, "untimed-work", TLD_WARNING, RUN)                                              \
    X(IMPOSSIBLE_TIME, "impossible-time", TLD_WARNING, RUN)                                        \
    X(LATENCY_DRIFT, "latency-drift", TLD_NOTE, ADVICE)                                            \
    X(OTHER_RUN, "details-of-another-run", TLD_NOTE, ADVICE)                                       \
    X(MISSING_DETAILS, "missing-details", TLD_NOTE, ADVICE)                                        \
    X(UNALIGNED_CLOCK, "unaligned-clock", TLD_WARNING, ADVICE)                                     \
    X(ASSUMED_CLOCK, "assumed-clock", TLD_WARNING, ADVICE)                                         \
    X(OTHER_TIME, "other-time", TLD_WARNING, ADVICE)                                               \
    X(MIXED_SCALES, "mixed-scales", TLD_ERROR, INPUT)                                              \
    X(MISSING_KERNELS, "missing-kernels", TLD_WARNING, RUN)                                        \
    X(NO_SAMPLES, "no-samples", TLD_WARNING, RUN)                                                  \
    X(MISSING_FIGURES, "missing-figures", TLD_NOTE, ADVICE)                                        \
    X(SKIPPED_EVENT, "skipped-event", TLD_WARNING, INPUT)                                          \
    X(ALL_CPUREF, "all-cpuref", TLD_NOTE, ADVICE)

typedef enum tld_rule {
#define X(id, name, severity, topic) TLD_RULE_##id,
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
tld_topic tld_rule_topic(tld_rule rule);

/* TLD_RULE_COUNT if the problem's rule is none of these. */
tld_rule tld_rule_of(const tld_problem *problem);

/* Words a problem and returns what the sink does; a sink with no function accepts everything. */
tld_status tld_report(const tld_problem_sink *sink, tld_rule rule, uint64_t offset,
                      const char *format, ...) TLD_PRINTF(4, 5) TLD_COLD;

/* The ending that makes a noun plural, if `count` calls for one. */
static inline const char *tld_plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

#endif
