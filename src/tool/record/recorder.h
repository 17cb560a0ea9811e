/* Takes the place of Arm's gatord: listens for applications, and saves what they send. */
#ifndef TLD_RECORD_RECORDER_H
#define TLD_RECORD_RECORDER_H

#include "record/listener.h"
#include "record/session.h"

struct record_settings {
    struct endpoint endpoint;
    struct output_settings output;
    struct plan plan;
    char *const *command; /* ends with NULL; NULL to record until interrupted */
    uint64_t duration_ns; /* or UINT64_MAX */
    struct notice_sink notices;
    char *const *environment; /* the command's; NULL for our own */
    /* Ends the applications that outlast the command and the recording; NULL to wait for them. */
    void (*end_applications)(void);
};

struct record_result {
    struct totals totals;
    unsigned other_users; /* their applications connected, and were not recorded */
    unsigned interrupts;  /* a second one abandons the recording */
    bool output_broken;   /* a write failed, or the reader of the pipe left */
    bool output_failed;   /* a write failed */
    int child_status;     /* the command's, as a shell would give it */
    int spawn_error;      /* the errno, if it could not be started */
};

/*
 * Returns when all is written and every application has left, or at a second interrupt. Meanwhile
 * it takes SIGINT, SIGTERM, SIGHUP and SIGCHLD, which any other thread must have blocked.
 * Errors, all before the command starts: E_REFUSED; TLD_E_MEMORY.
 */
tld_status record(const struct record_settings *settings, struct record_result *result,
                  struct error *error);

#endif
