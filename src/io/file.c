#include "io/file.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    FOLLOW_PAUSE_MS = 50
};

bool file_open(struct file *file, const char *path)
{
    *file = (struct file){.fd = strcmp(path, "-") == 0 ? STDIN_FILENO
                                                       : open(path, O_RDONLY | O_CLOEXEC)};
    struct stat status;
    if (file->fd < 0 || fstat(file->fd, &status) != 0)
        return false;
    if (S_ISDIR(status.st_mode)) {
        file_close(file);
        errno = EISDIR;
        return false;
    }
    file->regular = S_ISREG(status.st_mode);
    file->size = status.st_size;
    return true;
}

/* A file that has shrunk is being written anew, and what follows would not continue the stream. */
static bool may_grow(const struct file *file)
{
    struct stat status;
    return file->follow_until && file->regular && fstat(file->fd, &status) == 0 &&
           status.st_size >= file->position;
}

ssize_t file_read(struct file *file, void *buffer, size_t size)
{
    while (!file->follow_until || !*file->follow_until) {
        const ssize_t count = read(file->fd, buffer, size);
        if (count > 0) {
            file->position += count;
            return count;
        }
        if (count == 0 && may_grow(file))
            (void)poll(NULL, 0, FOLLOW_PAUSE_MS);
        else if (count < 0 && errno == EAGAIN)
            (void)poll(&(struct pollfd){file->fd, POLLIN, 0}, 1, -1);
        else if (count == 0 || errno != EINTR)
            return count;
    }
    return 0;
}

void file_close(struct file *file)
{
    if (file->fd > STDIN_FILENO)
        (void)close(file->fd);
    file->fd = -1;
}
