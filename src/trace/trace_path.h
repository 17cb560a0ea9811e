/* From the path that was given for the global collector to the file that it writes. */
#ifndef TLD_TRACE_TRACE_PATH_H
#define TLD_TRACE_TRACE_PATH_H

#include <limits.h>
#include <stdbool.h>
#include <tldecode/status.h>

typedef struct tld_trace_path {
    char asked[PATH_MAX];  /* with the pid in place of %p */
    char chosen[PATH_MAX]; /* the same, or numbered so as to spare traces from before an exec */
    bool is_json;
} tld_trace_path;

/* Fails with TLD_E_WRITE and ENAMETOOLONG. */
tld_status tld_choose_trace_path(tld_trace_path *path, const char *pattern);

#endif
