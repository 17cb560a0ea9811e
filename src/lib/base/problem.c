#include "base/problem.h"

#include <stdio.h>

static const struct {
    const char *name;
    tld_severity severity;
} rules[] = {
#define X(id, name, severity) {name, severity},
    TLD_RULES(X)
#undef X
};

const char *tld_rule_name(tld_rule rule)
{
    return rules[rule].name;
}

tld_status tld_report(const tld_problem_sink *sink, tld_rule rule, uint64_t offset,
                      const char *format, ...)
{
    if (!sink->fn)
        return TLD_OK;
    char message[TLD_MESSAGE_SIZE];
    TLD_FORMAT_INTO(message, sizeof message, format);
    return sink->fn(sink->user,
                    &(tld_problem){rules[rule].severity, rules[rule].name, offset, message});
}
