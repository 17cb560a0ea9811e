/* What one application sent, and what every command wants to know of it. */
#ifndef TLD_INPUT_STREAM_H
#define TLD_INPUT_STREAM_H

#include <tldecode/parser.h>

#include "base/arena.h"
#include "base/problem.h"

struct stream {
    unsigned number;    /* from 1 */
    const char *peers;  /* of a TCP connection, or NULL */
    bool from_recorder; /* this is the other direction of that stream's connection */
    tld_parser *parser; /* while it is being read */
    tld_arena *text;

    tld_stream_info info; /* once it has ended */
    bool has_metadata;
    tld_metadata metadata; /* the first, without its versions */
    bool has_directory;
    tld_directory directory; /* the first, without its declarations */
    bool has_counters;
};

/* Registers the callbacks that fill in the description, whose strings go in `text`. */
tld_status stream_describe(struct stream *stream, tld_arena *text);

/* Why a stream has no timeline messages, and how to get some; NULL if it has any or is all zero. */
const char *why_no_messages(const struct stream *stream);

/* Reports it if the application was never acknowledged. */
tld_status report_unacknowledged(const struct stream *stream, const tld_problem_sink *sink);

#endif
