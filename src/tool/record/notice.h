/* What the recorder tells its caller while it runs. */
#ifndef TLD_RECORD_NOTICE_H
#define TLD_RECORD_NOTICE_H

#include <stdint.h>

/* Each says which fields of the notice it sets. */
enum notice_kind {
    NOTICE_PROGRESS,        /* none: the result so far is worth showing again */
    NOTICE_OTHER_USER,      /* `number` is the uid of an application that is not recorded */
    NOTICE_COMMAND_DROPPED, /* `number` is the pid of an application that does not read */
    NOTICE_UNKNOWN_COUNTER, /* `name` is none of the counters listed in `detail` */
    NOTICE_PIPE_BUSY,       /* `name` is taken, so a second application is not recorded */
    NOTICE_WRITE_FAILED,    /* `name` and `error` */
    NOTICE_OVERFLOW,        /* `name` is too slow, and `error` is spool_put()'s */
    NOTICE_FINISHED,        /* `name` holds the recording of `session` */
    NOTICE_STOPPING,        /* `number` applications are still connected */
    NOTICE_ABANDONING,      /* none: a second interrupt has come */
    NOTICE_UNWRITTEN,       /* none: it was abandoned with data still to be written */
};

/* What it points to lasts only for the call. */
struct notice {
    enum notice_kind kind;
    const char *name;
    const char *detail;
    uint64_t number;
    int error; /* an errno */
    const struct session *session;
};

/* The function must not block: Arm NN drops what is not read in time. */
struct notice_sink {
    void (*fn)(void *user, const struct notice *notice);
    void *user;
};

#define NOTIFY(sink, ...) (sink).fn((sink).user, &(struct notice){__VA_ARGS__})

#endif
