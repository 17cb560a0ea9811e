/* Files that name their writers as tldecode(5) says, for the suites of lineage and of paths. */
#ifndef TESTS_TRACE_WRITERS_H
#define TESTS_TRACE_WRITERS_H

#include <string.h>

#include "record/scratch.h"
#include "trace/lineage.h"

/* The last word of a writer's label is what exec changes. */
static inline void put_trace_from_before_exec(const char *path)
{
    tld_label_text label;
    tld_describe_writer(&label);
    memcpy(strrchr(label.text, ' '), " 0", sizeof " 0");
    put_file(path, label.text);
}

#endif
