/* Writing to a file descriptor, for the tool and the tracing library. libtldecode does no I/O. */
#ifndef TLD_COMMON_DESCRIPTOR_H
#define TLD_COMMON_DESCRIPTOR_H

#include <errno.h>
#include <poll.h>
#include <stdbool.h>
#include <unistd.h>

/* On failure errno says why. */
static inline bool tld_write_all(int fd, const void *data, size_t size)
{
    for (const char *at = data; size > 0;) {
        const ssize_t count = write(fd, at, size);
        if (count >= 0) {
            at += count;
            size -= (size_t)count;
        } else if (errno == EAGAIN) {
            (void)poll(&(struct pollfd){fd, POLLOUT, 0}, 1, -1);
        } else if (errno != EINTR) {
            return false;
        }
    }
    return true;
}

#endif
