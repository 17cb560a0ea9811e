/* A file or standard input, as a source. */
#ifndef TLD_INPUT_FILE_H
#define TLD_INPUT_FILE_H

#include <signal.h>
#include <sys/types.h>

#include "input/source.h"

struct file {
    struct source source;
    int fd;
    bool regular;
    off_t size; /* of a regular file when it was opened, and otherwise 0 */
    off_t position;

    /* If set, the end of a regular file is only a pause, until this becomes true. */
    const volatile sig_atomic_t *follow_until;
    /* If set, this is called before each read, which may block. */
    void (*before_read)(void *user, uint64_t position, uint64_t size);
    void *user;
};

/* "-" is standard input. On failure errno says why; a folder is EISDIR. */
bool file_open(struct file *file, const char *path);

#endif
