#include "trace/trace_file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/descriptor.h"

/* A traced program that runs another passes TLD_TRACE on, and the lock keeps that one out. */
static bool claim(int fd)
{
    struct stat status;
    if (fstat(fd, &status) != 0 || !S_ISREG(status.st_mode))
        return true;
    const struct flock whole = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
    if (fcntl(fd, F_SETLK, &whole) != 0 && (errno == EACCES || errno == EAGAIN)) {
        errno = EWOULDBLOCK;
        return false;
    }
    return ftruncate(fd, 0) == 0;
}

tld_status tld_open_trace_file(const char *path, int *fd)
{
    *fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    if (*fd < 0)
        return TLD_E_WRITE;
    return claim(*fd) ? TLD_OK : tld_close_trace_file(*fd, TLD_E_WRITE);
}

tld_status tld_write_fd(int fd, const void *data, size_t size)
{
    return tld_write_all(fd, data, size) ? TLD_OK : TLD_E_WRITE;
}

tld_status tld_close_trace_file(int fd, tld_status status)
{
    const int error = errno;
    const bool closed = close(fd) == 0;
    if (status == TLD_OK)
        return closed ? TLD_OK : TLD_E_WRITE;
    errno = error;
    return status;
}
