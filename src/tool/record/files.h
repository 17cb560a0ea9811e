/* Where recordings go: a file for each application, or one pipe that they take in turn. */
#ifndef TLD_RECORD_FILES_H
#define TLD_RECORD_FILES_H

#include "base/arena.h"
#include "base/array.h"
#include "record/spool.h"

struct destination {
    const char *name;
    struct spool *spool; /* NULL once it is closed */
    bool busy;           /* an application is being recorded into it */
};

struct destinations {
    const char *path;
    bool force;
    bool is_stream;  /* a pipe or a device */
    int first_fd;    /* opened at once, so that a mistake shows before the command starts */
    bool made_first; /* it did not exist before */
    unsigned number; /* of the latest file */
    TLD_ARRAY(struct destination *) all;
    bool broken; /* some write failed, or the reader of the pipe has left */
    bool failed; /* and that is an error */
    tld_arena storage;
};

/* Ends the program if the first file exists without `force`, or cannot be written. */
void destinations_open(struct destinations *files, const char *path, bool force);

/* For a new application. If there is none to be had, says why and returns NULL. */
struct destination *destinations_take(struct destinations *files);
void destinations_give_back(struct destinations *files, struct destination *destination);

/*
 * Reports failed writes and closes what is finished; with `closing`, a pipe that is not busy is
 * finished too. Returns whether all are closed.
 */
bool destinations_tend(struct destinations *files, bool closing);

/* Removes the first file if it was made for nothing. */
void destinations_remove_unused(const struct destinations *files);

#endif
