#include "trace/trace_file.h"

#include <fcntl.h>
#include <sys/stat.h>

#include "common/descriptor.h"
#include "trace/guard.h"

/* In a program started with stdout closed, the file would otherwise become its stdout. */
static int open_above_stderr(const char *path)
{
    const int fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    if (fd < 0 || fd > STDERR_FILENO)
        return fd;
    const int moved = fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    (void)close(fd);
    return moved;
}

/* Child processes inherit TLD_TRACE, and the lock stops them from overwriting this file. */
static bool lock_and_truncate(int fd)
{
    const struct flock whole = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
    if (fcntl(fd, F_SETLK, &whole) != 0 && (errno == EACCES || errno == EAGAIN)) {
        errno = EWOULDBLOCK;
        return false;
    }
    return ftruncate(fd, 0) == 0;
}

tld_status tld_open_trace_file(tld_trace_file *file, const char *path)
{
    struct stat status;
    const int fd = open_above_stderr(path);
    if (fd < 0 || fstat(fd, &status) != 0)
        return TLD_E_WRITE;
    *file = (tld_trace_file){fd, status.st_dev, status.st_ino};
    return !S_ISREG(status.st_mode) || lock_and_truncate(fd)
               ? TLD_OK
               : tld_close_trace_file(file, TLD_E_WRITE);
}

/* A daemon closes every descriptor, and the number may since have gone to a file of its own. */
static bool is_still_open(const tld_trace_file *file)
{
    struct stat status;
    if (fstat(file->fd, &status) == 0 && status.st_dev == file->device &&
        status.st_ino == file->inode)
        return true;
    errno = EBADF;
    return false;
}

tld_status tld_write_trace_file(const tld_trace_file *file, const void *data, size_t size)
{
    return is_still_open(file) && tld_write_all(file->fd, data, size) ? TLD_OK : TLD_E_WRITE;
}

tld_status tld_close_trace_file(const tld_trace_file *file, tld_status status)
{
    const int error = errno;
    const bool closed = is_still_open(file) && close(file->fd) == 0;
    if (status == TLD_OK)
        return closed ? TLD_OK : TLD_E_WRITE;
    errno = error;
    return status;
}

tld_status tld_create_guarded(tld_create_fn *create, tld_recorder *recorder, const char *path)
{
    tld_guard guard;
    tld_guard_enter(&guard);
    tld_guard_relax(&guard);
    const tld_status status = create(recorder, path);
    if (status != TLD_OK) {
        guard.error = errno;
        tld_discard_write_signal();
    }
    tld_guard_leave(&guard);
    return status;
}

size_t tld_read_start(const char *path, char *text, size_t size)
{
    const int fd = open(path, O_RDONLY | O_CLOEXEC);
    const ssize_t count = fd < 0 ? 0 : read(fd, text, size - 1);
    const size_t length = count > 0 ? (size_t)count : 0;
    if (fd >= 0)
        (void)close(fd);
    text[length] = '\0';
    return length;
}
