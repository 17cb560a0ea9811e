/*
 * One connected application. Closing its socket would abort it, so a session that is no longer
 * recorded goes on reading, and lasts until the application leaves.
 */
#ifndef TLD_RECORD_SESSION_H
#define TLD_RECORD_SESSION_H

#include "record/control.h"
#include "record/files.h"
#include "record/watch.h"

/* Of all sessions so far. */
struct totals {
    uint64_t recorded; /* applications */
    uint64_t bytes;
    uint64_t inferences;
    bool lost;
};

struct session {
    struct control control;
    struct watch watch;
    struct totals *totals;
    struct destinations *files;
    bool wanted; /* its bytes are to be recorded, from the first that comes */
    /* These two are set while it is being recorded. */
    struct destination *destination;
    tld_parser *parser;
    uint64_t bytes;
    uint64_t stopping_since; /* or 0 */
};

struct session *session_new(int fd, bool wanted, const struct plan *plan,
                            struct destinations *files, struct totals *totals);

/* Reads what has arrived. False when the application has left. */
bool session_read(struct session *session);

/* Does what is due, and returns when something next is, or UINT64_MAX. */
uint64_t session_tend(struct session *session, uint64_t now);

/* Turns reporting off; the recording ends soon after, at a clean point. */
void session_stop(struct session *session, uint64_t now);

/* Ends the recording at once, with its summary. */
void session_finish(struct session *session);

/* Also closes the socket. */
void session_free(struct session *session);

#endif
