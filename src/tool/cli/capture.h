/* Reads one input for a command: opens it, parses its streams and says what is wrong with it. */
#ifndef TLD_CLI_CAPTURE_H
#define TLD_CLI_CAPTURE_H

#include <tldecode/profile.h>

#include "base/arena.h"
#include "base/array.h"
#include "cli/options.h"
#include "cli/progress.h"
#include "cli/stream.h"
#include "cli/tally.h"

struct capture {
    /* Set by the command. */
    const struct options *options;
    bool all_streams;     /* without --stream it takes them all, where others need a choice */
    tld_profile *profile; /* for a JSON profile to fill; with NULL, that input is refused */
    bool both_directions; /* it wants the recorder's side of a connection too */
    tld_status (*attach)(void *user, struct stream *stream); /* registers its callbacks */
    /*
     * If set, the command prints as it reads: called before a diagnostic or a read that may block.
     */
    void (*flush)(void *user);
    /* If set, problems go here and not to stderr. `stream` is 0 for one of the whole input. */
    void (*problem)(void *user, unsigned stream, const tld_problem *problem);
    void *user;

    /* The result. */
    const char *name;                   /* the input's, for messages */
    TLD_ARRAY(struct stream *) streams; /* those that were chosen */
    bool is_json;                       /* then there are no streams */
    bool damaged;

    /* The reader's own. */
    unsigned wanted; /* the stream to attach to, or 0 for each */
    TLD_ARRAY(struct stream *) found;
    TLD_ARRAY(struct connection *) connections;
    struct tally tally;
    struct progress progress;
    tld_arena storage;
};

/* Returns the exit status so far; with STATUS_TROUBLE there is nothing to print. */
int capture_read(struct capture *capture, const char *path);
void capture_free(struct capture *capture);

/* Reports a problem of a stream, or of the whole input if `stream` is NULL. */
void capture_report(struct capture *capture, const struct stream *stream,
                    const tld_problem *problem);

#endif
