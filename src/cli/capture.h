/* Reads one input for a command: opens it, parses its streams and says what is wrong with it. */
#ifndef TLDECODE_CLI_CAPTURE_H
#define TLDECODE_CLI_CAPTURE_H

#include <tldecode/parser.h>

#include "base/arena.h"
#include "base/array.h"
#include "cli/options.h"

/* What one application sent. */
struct stream {
    struct capture *capture;
    unsigned number;
    tld_parser *parser;   /* while it is being read */
    tld_stream_info info; /* once it has ended */
    bool has_metadata;
    tld_metadata metadata; /* the first, without its versions */
    bool has_directory;
    tld_directory directory; /* the first, without its declarations */
    bool has_counters;
};

struct capture {
    /* Set by the command. */
    const struct options *options;
    tld_status (*attach)(void *user, struct stream *stream); /* registers its callbacks */
    void (*flush)(void *user); /* if set: called before a diagnostic, and before a read can block */
    void *user;

    const char *name; /* the input's, for messages */
    TLD_ARRAY(struct stream *) streams;
    bool damaged;
    tld_arena text;
};

/* Returns the exit status so far; with STATUS_TROUBLE there is nothing to print. */
int capture_read(struct capture *capture, const char *path);
void capture_free(struct capture *capture);

/* Says why a stream has no timeline messages, and how to get some. */
void explain_no_messages(const struct stream *stream);

#endif
