#include "trace/trace_path.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/number.h"
#include "trace/lineage.h"

/* Leaves room for one more number. */
static bool expand(const char *pattern, char path[PATH_MAX])
{
    size_t length = 0;
    for (; *pattern && length + 2 * TLD_NUMBER_SIZE < PATH_MAX; pattern++) {
        if (pattern[0] == '%' && pattern[1] == 'p') {
            length = (size_t)(tld_format_number(path + length, (uint64_t)getpid()) - path);
            pattern++;
        } else {
            path[length++] = *pattern;
        }
    }
    path[length] = '\0';
    return !*pattern;
}

/* With its dot; empty if the file's name has none. */
static const char *extension_of(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot && !strchr(dot, '/') ? dot : path + strlen(path);
}

tld_status tld_choose_trace_path(tld_trace_path *path, const char *pattern)
{
    if (!expand(pattern, path->asked)) {
        errno = ENAMETOOLONG;
        return TLD_E_WRITE;
    }
    const char *extension = extension_of(path->asked);
    const size_t stem = (size_t)(extension - path->asked);
    path->is_json = strcmp(extension, ".json") == 0;
    memcpy(path->chosen, path->asked, strlen(path->asked) + 1);
    for (unsigned number = 1; tld_is_from_before_exec(path->chosen); number++)
        (void)snprintf(path->chosen + stem, PATH_MAX - stem, ".%u%s", number, extension);
    return TLD_OK;
}
