/* A file that is written whole or not at all: it takes its name only once it is complete. */
#ifndef TLDECODE_IO_DRAFT_H
#define TLDECODE_IO_DRAFT_H

#include <stdbool.h>
#include <stddef.h>

struct draft {
    int fd;
    char *target;
    char *temporary; /* NULL for a device or a pipe, which is written in place */
};

/* These two leave the cause of a failure in errno. */
bool draft_open(struct draft *draft, const char *path);
bool draft_publish(struct draft *draft);

/* Removes what was written. Safe in a signal handler. */
void draft_discard(const struct draft *draft);

#endif
