/*
 * Tells a trace that this process wrote before an exec from the leavings of another run. The file's
 * lock cannot, since exec releases it, so each trace names its writer near its start.
 */
#ifndef TLD_TRACE_LINEAGE_H
#define TLD_TRACE_LINEAGE_H

#include "trace/clocks.h"

void tld_describe_writer(tld_label_text *label);

/* Whether another program wrote the file, in this process or an ancestor, and has let go of it. */
bool tld_is_from_before_exec(const char *path);

#endif
