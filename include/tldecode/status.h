/*
 * How the library says that something went wrong: a status for a call, a problem for the data.
 *
 * In every header, unless it says otherwise: a pointer that you pass is not NULL, stays yours, and
 * is not kept after the call, `user` and callbacks apart; what a _new function returns is yours, to
 * give to its _free function, which accepts NULL. Later releases may append to any enum.
 */
#ifndef TLDECODE_STATUS_H
#define TLDECODE_STATUS_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef enum tld_status {
    TLD_OK = 0,
    TLD_STOP,      /* not an error: what a callback returns to end the parse */
    TLD_E_MEMORY,  /* an allocation failed */
    TLD_E_INVALID, /* an argument makes no sense, or the call came at the wrong time */
    TLD_E_LIMIT,   /* a documented limit was passed */
    TLD_E_FORMAT,  /* the input holds no packet of this protocol */
    TLD_E_WRITE,   /* the output could not be written */
    TLD_E_UNKNOWN  /* nothing has that name */
} tld_status;

typedef enum tld_severity {
    TLD_NOTE,    /* unusual, and harmless */
    TLD_WARNING, /* results may mislead */
    TLD_ERROR    /* something was lost or is wrong */
} tld_severity;

#define TLD_NO_OFFSET UINT64_MAX

/* Something wrong with the data. It and its message last only as long as the callback. */
typedef struct tld_problem {
    tld_severity severity;
    const char *rule;    /* a stable name such as "cut-packet", in static storage */
    uint64_t offset;     /* bytes from the start of the stream, or TLD_NO_OFFSET */
    const char *message; /* one line for a person; it may quote the capture's text unescaped */
} tld_problem;

/* Like every callback, it returns TLD_OK to go on; the call under way returns anything else. */
typedef tld_status tld_problem_fn(void *user, const tld_problem *problem);

/* These three return static text. */
const char *tld_status_text(tld_status status);
const char *tld_severity_name(tld_severity severity);
const char *tld_version(void);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
