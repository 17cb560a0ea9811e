#include "input/file.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    FOLLOW_PAUSE_MS = 50
};

static bool has_shrunk(const struct file *file)
{
    struct stat status;
    return fstat(file->fd, &status) == 0 && status.st_size < file->position;
}

static size_t pull(struct source *source, void *buffer, size_t size)
{
    struct file *file = (struct file *)source;
    if (file->before_read)
        file->before_read(file->user, (uint64_t)file->position, (uint64_t)file->size);
    while (!file->follow_until || !*file->follow_until) {
        const ssize_t count = read(file->fd, buffer, size);
        if (count > 0 || (count == 0 && !(file->follow_until && file->regular))) {
            file->position += count;
            return (size_t)count;
        }
        if (count == 0 && has_shrunk(file))
            return source_fail(source, "the file shrank while it was followed");
        if (count == 0)
            (void)poll(NULL, 0, FOLLOW_PAUSE_MS);
        else if (errno == EAGAIN)
            (void)poll(&(struct pollfd){file->fd, POLLIN, 0}, 1, -1);
        else if (errno != EINTR)
            return source_fail(source, "cannot read past byte %lld: %s", (long long)file->position,
                               strerror(errno));
    }
    return 0;
}

static void close_file(struct source *source)
{
    const struct file *file = (struct file *)source;
    if (file->fd != STDIN_FILENO)
        (void)close(file->fd);
}

bool file_open(struct file *file, const char *path)
{
    *file = (struct file){
        .source = {pull, close_file},
        .fd = strcmp(path, "-") == 0 ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC),
    };
    struct stat status;
    if (file->fd < 0 || fstat(file->fd, &status) != 0)
        return false;
    if (S_ISDIR(status.st_mode)) {
        close_file(&file->source);
        errno = EISDIR;
        return false;
    }
    file->regular = S_ISREG(status.st_mode);
    file->size = file->regular ? status.st_size : 0;
    return true;
}
