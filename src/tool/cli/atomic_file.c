#include "cli/atomic_file.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/files.h"

static mode_t mode_of_new_file(void)
{
    const mode_t mask = umask(0);
    (void)umask(mask);
    return 0666 & ~mask;
}

/* `name` in the folder of `path`, unless it is absolute. The caller frees it. */
static char *beside(const char *path, const char *name)
{
    const char *slash = *name == '/' ? NULL : strrchr(path, '/');
    char *joined;
    return asprintf(&joined, "%.*s%s", slash ? (int)(slash + 1 - path) : 0, path, name) < 0
               ? NULL
               : joined;
}

/* The name that a shell's > would write to, which need not exist. The caller frees it. */
static char *follow_links(const char *path)
{
    char *target = strdup(path);
    char name[PATH_MAX];
    for (ssize_t length; target && (length = readlink(target, name, sizeof name - 1)) >= 0;) {
        name[length] = '\0';
        char *next = beside(target, name);
        free(target);
        target = next;
    }
    return target;
}

bool atomic_file_open(struct atomic_file *file, const char *path)
{
    *file = (struct atomic_file){.fd = -1};
    struct stat status;
    const bool exists = stat(path, &status) == 0;
    if (exists ? access(path, W_OK) != 0 && S_ISREG(status.st_mode) : errno != ENOENT)
        return false;
    /* A file that is open for us already, as a log or as /dev/fd/3, is written where it stands. */
    const bool names_descriptor = strstr(path, "/fd/") != NULL;
    const int fd = exists ? descriptor_for(&status, names_descriptor ? 0 : O_APPEND) : -1;
    if (fd >= 0 || (exists && !S_ISREG(status.st_mode))) {
        file->fd = fd >= 0 ? fcntl(fd, F_DUPFD_CLOEXEC, 0) : open(path, O_WRONLY | O_CLOEXEC);
        return file->fd >= 0;
    }
    if (!(file->target = follow_links(path)))
        return false;

    /* Hidden, so that it is not taken for a capture if its folder is an input. */
    char *temporary = beside(file->target, ".tldecode-XXXXXX");
    if (!temporary || (file->fd = mkostemp(temporary, O_CLOEXEC)) < 0) {
        free(temporary);
        return false;
    }
    file->temporary = temporary;
    /* Some file systems have no modes, and that is no reason to fail. */
    (void)fchmod(file->fd, exists ? status.st_mode & 0777 : mode_of_new_file());
    return true;
}

bool atomic_file_commit(struct atomic_file *file)
{
    if (close(file->fd) != 0 || (file->temporary && rename(file->temporary, file->target) != 0))
        return false;
    const struct atomic_file done = *file;
    *file = (struct atomic_file){.fd = -1};
    free(done.temporary);
    free(done.target);
    return true;
}

void atomic_file_discard(const struct atomic_file *file)
{
    if (file->temporary)
        (void)unlink(file->temporary);
}
