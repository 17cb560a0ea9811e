/* The tracer's files. They avoid stdio, whose buffers a child of fork() would flush again. */
#ifndef TLD_TRACE_TRACE_FILE_H
#define TLD_TRACE_TRACE_FILE_H

#include <stddef.h>
#include <sys/types.h>
#include <tldecode/trace.h>

typedef struct tld_trace_file {
    int fd;
    dev_t device;
    ino_t inode;
} tld_trace_file;

/* Each fails with TLD_E_WRITE and errno. */
tld_status tld_open_trace_file(tld_trace_file *file, const char *path);
tld_status tld_write_trace_file(const tld_trace_file *file, const void *data, size_t size);

/* Returns `status` if that is a failure already. */
tld_status tld_close_trace_file(const tld_trace_file *file, tld_status status);

/*
 * Calls `create` for a recorder's public constructor, shielded from signal handlers and from the
 * signal of a failed write. Keeps its errno.
 */
typedef tld_status tld_create_fn(tld_recorder *recorder, const char *path);
tld_status tld_create_guarded(tld_create_fn *create, tld_recorder *recorder, const char *path);

/* Reads the start of a file as a string, which is empty on failure. Returns its length. */
size_t tld_read_start(const char *path, char *text, size_t size);

#endif
