/* A file that is written whole or not at all: it takes its name only once it is complete. */
#ifndef TLD_CLI_ATOMIC_FILE_H
#define TLD_CLI_ATOMIC_FILE_H

#include <stdbool.h>

struct atomic_file {
    int fd;
    char *target;
    char *temporary; /* NULL for a device, a pipe or a log, which is written in place */
};

/* These two leave the cause of a failure in errno. */
bool atomic_file_open(struct atomic_file *file, const char *path);
bool atomic_file_commit(struct atomic_file *file);

/* Removes what was written. Safe in a signal handler. */
void atomic_file_discard(const struct atomic_file *file);

#endif
