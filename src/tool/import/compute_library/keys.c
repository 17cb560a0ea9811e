#include "import/compute_library/keys.h"

#include <string.h>

#include "base/compiler.h"

enum {
    MOST_ORDER_DIGITS = 9
};

static const struct {
    const char *prefix;
    enum acl_subject subject;
    bool gives_instants;
} instruments[] = {
    {"Wall clock/", ACL_ITERATION},      {"Wall clock timestamps/", ACL_ITERATION, true},
    {"SchedulerTimer/", ACL_CPU_KERNEL}, {"SchedulerTimestamps/", ACL_CPU_KERNEL, true},
    {"OpenCLTimer/", ACL_OPENCL_KERNEL}, {"OpenCLTimestamps/", ACL_OPENCL_KERNEL, true},
    {"PMU Counter/", ACL_COUNTER},       {"Mali Counter/", ACL_COUNTER},
    {"OpenCLMemoryUsage/", ACL_COUNTER},
};

/* Takes " #N" off the end. */
static bool take_order(struct slice *name, uint32_t *order)
{
    const char *digits = name->end;
    while (digits > name->at && is_digit(digits[-1]) && name->end - digits < MOST_ORDER_DIGITS)
        digits--;
    if (digits == name->end || !slice_ends((struct slice){name->at, digits}, " #"))
        return false;
    for (const char *at = digits; at < name->end; at++)
        *order = *order * 10 + (uint32_t)(*at - '0');
    name->end = digits - strlen(" #");
    return true;
}

static bool is_kernel_class(struct slice part)
{
    return (slice_starts(part, "Cpu") || slice_starts(part, "NE") || slice_starts(part, "CPP")) &&
           (slice_find(part, "Kernel") || slice_find(part, "Wrapper"));
}

/*
 * A node's name can hold any slashes. A CPU kernel's is its class, and then perhaps a slash and the
 * routine that it chose. Any other kernel's has none.
 */
static const char *find_kernel(struct slice name, enum acl_subject subject)
{
    const char *last = NULL;
    for (struct slice part = {name.end, name.end};; part.end = --part.at) {
        while (part.at > name.at && part.at[-1] != '/')
            part.at--;
        last = last ? last : part.at;
        if (subject == ACL_CPU_KERNEL && is_kernel_class(part))
            return part.at;
        if (part.at == name.at)
            return last;
    }
}

static struct acl_key parse_name(struct slice name, enum acl_subject subject, bool is_instant)
{
    struct acl_key key = {subject};
    if (is_instant && take_start(&name, "[start]"))
        key.edge = ACL_START;
    else if (is_instant && take_start(&name, "[end]"))
        key.edge = ACL_END;
    else if (is_instant)
        return (struct acl_key){ACL_NOTHING};
    if (subject == ACL_ITERATION || subject == ACL_COUNTER)
        return key;
    if (!take_order(&name, &key.order))
        return (struct acl_key){ACL_COUNTER};
    key.kernel = (struct slice){find_kernel(name, subject), name.end};
    key.node = (struct slice){name.at, key.kernel.at - (key.kernel.at > name.at)};
    return key;
}

struct acl_key acl_parse_key(struct slice key)
{
    for (size_t i = 0; i < TLD_COUNT(instruments); i++)
        if (take_start(&key, instruments[i].prefix))
            return parse_name(key, instruments[i].subject, instruments[i].gives_instants);
    return (struct acl_key){ACL_COUNTER};
}

const char *acl_find_key(struct slice text)
{
    const char *first = NULL;
    for (size_t i = 0; i < TLD_COUNT(instruments); i++) {
        const char *found = slice_find(text, instruments[i].prefix);
        first = found && (!first || found < first) ? found : first;
    }
    return first;
}
