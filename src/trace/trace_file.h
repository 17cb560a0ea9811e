/* The file behind a recorder. It bypasses stdio, whose buffers a child of fork() would flush again.
 */
#ifndef TLD_TRACE_TRACE_FILE_H
#define TLD_TRACE_TRACE_FILE_H

#include <stddef.h>
#include <tldecode/status.h>

/* Each fails with TLD_E_WRITE and errno. */
tld_status tld_open_trace_file(const char *path, int *fd);
tld_status tld_write_fd(int fd, const void *data, size_t size);

/* Returns `status` if that is a failure already. */
tld_status tld_close_trace_file(int fd, tld_status status);

#endif
