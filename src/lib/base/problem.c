#include "base/problem.h"

#include <stdio.h>
#include <string.h>

static const struct {
    const char *name;
    tld_severity severity;
    tld_topic topic;
} rules[] = {
#define X(id, name, severity, topic) {name, severity, TLD_ABOUT_##topic},
    TLD_RULES(X)
#undef X
};

const char *tld_rule_name(tld_rule rule)
{
    return rules[rule].name;
}

tld_topic tld_rule_topic(tld_rule rule)
{
    return rule < TLD_RULE_COUNT ? rules[rule].topic : TLD_ABOUT_RUN;
}

tld_rule tld_rule_of(const tld_problem *problem)
{
    tld_rule rule = 0;
    while (rule < TLD_RULE_COUNT && strcmp(problem->rule, rules[rule].name) != 0)
        rule++;
    return rule;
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
