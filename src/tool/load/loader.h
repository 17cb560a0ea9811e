/* The one way from a path to runs: their records, names and profiles, with all their problems. */
#ifndef TLD_LOAD_LOADER_H
#define TLD_LOAD_LOADER_H

#include <signal.h>
#include <tldecode/model.h>
#include <tldecode/names.h>

#include "load/problem_log.h"
#include "load/readers.h"

/* What to make of a run, as bits beside those of enum tld_record_kind, which ask for a model. */
enum need {
    NEED_NAMES = 1 << 16,
    NEED_PROFILE = 1 << 17,       /* with an audit; its problems and advice join the capture's */
    NEED_RECORDER_SIDE = 1 << 18, /* of a TCP connection, as a further run to attach to */
    NEED_DETAILS = 1 << 19,       /* of an imported network, even if it has no times */
    NEED_SPANS = 1 << 20          /* without it, a stream's profile has only their durations */
};

/* What one application did: a stream, or an imported profile. What was not needed is NULL. */
struct run {
    struct capture *capture;
    struct stream stream; /* all zero if the run was imported */
    tld_model *model;
    tld_names *names;
    tld_profile *profile; /* finished. A caller may take it, and leave NULL */
    struct audit *audit;
    struct trail *trail; /* finished, if the request has a GUID */
    bool ended;
    tld_stream_info added; /* the bytes and packets of counters that are not the stream's own */
};

/* Each function may be NULL. */
struct request {
    unsigned needs;
    uint64_t skip;    /* inferences to leave out of the statistics */
    unsigned stream;  /* which one to load, from 1; 0 means the only one */
    bool all_streams; /* makes 0 mean each */
    struct traffic_filter filter;
    const volatile sig_atomic_t *follow_until; /* read on past the end until this is set */
    const char *guid;      /* or a name: what to find the trail of, which needs a model too */
    struct replay *replay; /* lets a second load with the same one read a pipe again */

    /* Registers the caller's own callbacks on `run->stream.parser`. */
    tld_status (*attach)(void *user, struct run *run);
    /* Adds to a profile before it is measured: see tld_finish_amended(). */
    tld_status (*amend)(void *user, tld_profile *profile);
    /* Gets each run as soon as it is complete, after which its profile is freed. */
    tld_status (*take_run)(void *user, struct run *run);
    /* Hears of each problem as it is found. */
    void (*on_problem)(void *user, const struct capture *capture,
                       const struct logged_problem *item);
    /* Comes before each read, which may block. `size` is 0 if it is not known. */
    void (*before_read)(void *user, uint64_t position, uint64_t size);
    void *user;
};

struct capture {
    const char *name;
    const struct request *request;
    const struct input_reader *reader; /* NULL unless the content was recognised */
    TLD_ARRAY(struct run *) runs;      /* those that were asked for: at least one, unless refused */
    TLD_ARRAY(struct run *) streams;   /* every application's, asked for or not */
    bool needs_choice;                 /* it was refused for want of the right `request->stream` */
    struct problem_log problems;
    const char *folder; /* its path, if it is one */

    TLD_ARRAY(struct connection *) connections;
    tld_arena storage;
};

/*
 * Reads a file, a folder that is one capture, or standard input for "-". Damage is no failure: it
 * is among the problems.
 * `capture` must stay where it is, and capture_free() is due in any case.
 * Errors: E_REFUSED, with the cause among the problems; TLD_E_MEMORY; what a callback returned.
 */
tld_status capture_load(struct capture *capture, const char *path, const struct request *request);
void capture_free(struct capture *capture);

#endif
