/* Reads a file or standard input, block by block. */
#ifndef TLDECODE_IO_FILE_H
#define TLDECODE_IO_FILE_H

#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

struct file {
    int fd;
    bool regular;
    off_t size; /* of a regular file when it was opened */
    off_t position;
    /* If set, the end of a regular file is only a pause, until this becomes true. */
    const volatile sig_atomic_t *follow_until;
};

/* "-" is standard input. On failure errno says why; a folder is EISDIR. */
bool file_open(struct file *file, const char *path);

/* As read(2): whatever has arrived, 0 at the end, or -1 with errno. */
ssize_t file_read(struct file *file, void *buffer, size_t size);
void file_close(struct file *file);

#endif
