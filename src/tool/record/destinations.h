/* Where recordings go: a file for each application, or one pipe that they take in turn. */
#ifndef TLD_RECORD_DESTINATIONS_H
#define TLD_RECORD_DESTINATIONS_H

#include "base/error.h"
#include "record/notice.h"
#include "record/spool.h"

struct output_settings {
    const char *path;  /* "-" is standard output, which is closed once it is written */
    bool force;        /* replace existing files */
    const char *input; /* a file that is never replaced, or NULL */
};

struct destination {
    struct destination *next;
    struct spool *spool; /* NULL once it is closed */
    bool busy;           /* an application is being recorded into it */
    char name[];
};

struct destinations {
    struct output_settings settings;
    char *const *command;
    struct notice_sink notices;
    bool is_stream;  /* a pipe or a device */
    int first_fd;    /* opened at once, so that a mistake shows before the command starts */
    bool made_first; /* it did not exist before */
    unsigned number; /* of the latest file */
    struct destination *newest;
    bool broken; /* a write failed, or the reader of the pipe left */
    bool failed; /* a write failed */
};

/*
 * No file that `command`, which may be NULL, names is replaced. Call destinations_free() in any
 * case. Error: E_REFUSED, if the first file may not be replaced or cannot be written.
 */
tld_status destinations_open(struct destinations *files, const struct output_settings *settings,
                             char *const *command, struct notice_sink notices, struct error *error);

/* For a new application. If there is none to be had, gives notice and returns NULL. */
struct destination *destinations_take(struct destinations *files);
void destinations_give_back(struct destinations *files, struct destination *destination);

/*
 * Gives notice of failed writes and closes what is finished; with `closing`, a pipe that is not
 * busy is finished too. Returns whether all are closed.
 */
bool destinations_update(struct destinations *files, bool closing);

/* Also removes the first file, if it was made and never used. */
void destinations_free(struct destinations *files);

#endif
