/*
 * One connected application. Closing its socket would abort it, so a session that is no longer
 * recorded goes on reading. It lasts until the application has left and the summary is out.
 */
#ifndef TLD_RECORD_SESSION_H
#define TLD_RECORD_SESSION_H

#include "record/backlog.h"
#include "record/control.h"
#include "record/destinations.h"
#include "record/inspection.h"
#include "record/watch.h"

/* Of all sessions so far. */
struct totals {
    uint64_t recorded;  /* applications */
    uint64_t discarded; /* applications, for want of an output */
    uint64_t bytes;
    uint64_t inferences;
    uint64_t problems;  /* errors and warnings of the checks */
    bool lost;          /* part of a recording is known to be missing */
    bool probably_lost; /* a socket was full, and the stream cannot show what that cost */
    bool in_doubt;      /* something could not be checked, and notice has been given */
};

/* The times that the application's socket was found full. */
struct overflows {
    uint64_t count;
    uint64_t last_offset;
    uint64_t started; /* inferences, by the last time */
    bool unverified;  /* in a stall, or after the checks had stopped */
};

/* Comes from malloc(), with its first six fields set and the rest zero. */
struct session {
    struct control control; /* its `fd` is -1 once the application has left */
    struct destinations *files;
    struct totals *totals;
    bool wanted; /* it is to be recorded, from the first byte that comes */
    struct backlog backlog;
    bool relayed;                    /* over TCP, so that the application's socket is elsewhere */
    struct destination *destination; /* while it is being recorded */
    const char *name;                /* of its output */
    bool cut_off;                    /* its output failed first */
    tld_parser *parser;
    tld_status parsed; /* after a failure, bytes are still saved but no longer decoded */
    struct watch watch;
    struct inspection *inspection; /* until the recording is summed up */
    struct overflows overflows;
    uint64_t bytes;
    uint64_t longest_unread; /* in ns, since the socket was last empty */
    uint64_t stopping_since; /* or 0 */
};

/* Reads what has arrived. The socket was last read, or seen empty, at `since` or later. */
void session_read(struct session *session, uint64_t since);

/* Does what is due, and returns when something next is, or UINT64_MAX. */
uint64_t session_update(struct session *session, uint64_t now);

/* Turns reporting off; the recording ends soon after, between packets and inferences. */
void session_stop(struct session *session, uint64_t now);

bool session_is_connected(const struct session *session);

/* Whether its recording has ended, and all has been said of it. */
bool session_is_summed_up(const struct session *session);

/* Ends the recording at once, and closes the socket. */
void session_free(struct session *session);

#endif
