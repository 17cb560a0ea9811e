#include "cli/notes.h"

#include <stdio.h>
#include <string.h>

#include "cli/diagnostics.h"
#include "cli/reading.h"
#include "follow/trail.h"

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

void explain_no_messages(const struct run *run)
{
    const char *why = why_no_messages(&run->stream);
    if (why && !run->capture->problems.has_error)
        say("%s: no timeline messages: %s", run->capture->name, why);
}

static void explain_match(const struct run *run)
{
    const struct trail_outcome *outcome = trail_outcome(run->trail);
    const char *name = run->capture->name;
    const char *wanted = run->capture->request->guid;
    char which[32] = "";
    if (run->capture->runs.count > 1)
        (void)snprintf(which, sizeof which, "stream %u: ", run->stream.number);
    if (outcome->matches > 1)
        say("%s: %s%zu entities are named '%s', and all are followed; for one, give its GUID, "
            "such as %s",
            name, which, outcome->matches, wanted, outcome->guids.text);
    if (outcome->namesakes > 0)
        say("%s: %s%s is taken as a GUID; for what has that name, write --guid " TRAIL_NAME_PREFIX
            "%s",
            name, which, wanted, wanted);
    if (outcome->has_doubts)
        say("%s: %sthe layer is linked to workloads that may be other layers', and the capture "
            "does not tell whose; they and their executions are left out",
            name, which);
}

static void explain_no_match(const struct capture *capture)
{
    const char *wanted = capture->request->guid;
    const char *hints = "";
    for (size_t i = 0; i < capture->runs.count && !*hints; i++)
        hints = trail_outcome(capture->runs.at[i]->trail)->hints.text;
    const bool is_number = *wanted && !wanted[strspn(wanted, "0123456789")];
    say_error("%s: no entity, label, event or relationship has the %s '%s'; %s%s", capture->name,
              is_number ? "GUID or name" : "name", wanted,
              *hints ? "names that contain it include " : "'tldecode show -t entities' lists them",
              hints);
    if (capture->runs.count == 1)
        explain_no_messages(capture->runs.at[0]);
}

bool explain_trail(const struct capture *capture)
{
    bool found = false;
    for (size_t i = 0; i < capture->runs.count; i++) {
        found |= trail_outcome(capture->runs.at[i]->trail)->matches > 0;
        explain_match(capture->runs.at[i]);
    }
    if (!found)
        explain_no_match(capture);
    return found;
}
