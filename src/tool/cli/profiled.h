/* Reads one input into a finished profile. */
#ifndef TLD_CLI_PROFILED_H
#define TLD_CLI_PROFILED_H

#include <tldecode/profile.h>

#include "cli/capture.h"
#include "export/exports.h"

struct profiled {
    /* If set by the command, this registers further callbacks on the chosen stream. */
    tld_status (*attach)(void *user, struct stream *stream);
    void *user;

    struct capture capture;
    tld_profile *profile;
    const struct stream *stream; /* NULL if the input has none */
};

/* Leaves out `skip` inferences. Returns as capture_read(); profiled_free() is due in any case. */
int profiled_read(struct profiled *profiled, const struct options *options, const char *path,
                  uint64_t skip);
void profiled_free(struct profiled *profiled);

/* Warns on stderr of what is wrong with the run, and of what could mislead. */
void profiled_warn(const struct profiled *profiled);

/* Writes the profile as a document. */
void profiled_export(const struct profiled *profiled, tld_writer *out, export_fn *print);

#endif
