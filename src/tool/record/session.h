/*
 * One connected application. Closing its socket would abort it, so a session that is no longer
 * recorded goes on reading, and lasts until the application leaves.
 */
#ifndef TLD_RECORD_SESSION_H
#define TLD_RECORD_SESSION_H

#include "record/control.h"
#include "record/destinations.h"
#include "record/watch.h"

/* Of all sessions so far. */
struct totals {
    uint64_t recorded; /* applications */
    uint64_t bytes;
    uint64_t inferences;
    bool lost;
};

/* Comes from malloc(), with its first four fields set and the rest zero. */
struct session {
    struct control control;
    struct destinations *files;
    struct totals *totals;
    bool wanted;                     /* it is to be recorded, from the first byte that comes */
    struct destination *destination; /* while it is being recorded */
    tld_parser *parser;
    tld_status parsed; /* after a failure, bytes are still saved but no longer decoded */
    struct watch watch;
    uint64_t bytes;
    uint64_t stopping_since; /* or 0 */
};

/* Reads what has arrived. False when the application has left. */
bool session_read(struct session *session);

/* Does what is due, and returns when something next is, or UINT64_MAX. */
uint64_t session_update(struct session *session, uint64_t now);

/* Turns reporting off; the recording ends soon after, between packets and inferences. */
void session_stop(struct session *session, uint64_t now);

/* Ends the recording at once, and closes the socket. */
void session_free(struct session *session);

#endif
