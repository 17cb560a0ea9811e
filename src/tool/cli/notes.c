#include "cli/notes.h"

#include "cli/diagnostics.h"
#include "cli/reading.h"

static void say_note(const struct capture *capture, const struct logged_problem *item)
{
    char which[32] = "";
    if (item->stream && capture->runs.count > 1)
        (void)snprintf(which, sizeof which, "stream %u: ", item->stream->number);
    say("%s: %s%s: %s", capture->name, which,
        tld_severity_name(TLD_MIN(item->problem.severity, TLD_WARNING)), item->problem.message);
}

void say_notes(const struct capture *capture)
{
    for (size_t i = 0; i < capture->problems.items.count; i++) {
        const struct logged_problem *item = &capture->problems.items.at[i];
        const tld_rule rule = tld_rule_of(&item->problem);
        if (tld_rule_topic(rule) == TLD_ABOUT_INPUT)
            print_problem(NULL, capture, item);
        else if (item->problem.severity > TLD_NOTE || rule == TLD_RULE_SLOW_FIRST_INFERENCE ||
                 rule == TLD_RULE_OTHER_RUN)
            say_note(capture, item);
    }
}
