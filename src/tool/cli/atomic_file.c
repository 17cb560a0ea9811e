#include "cli/atomic_file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/number.h"

enum {
    MOST_LINKS = 40
};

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

/* Links such as /proc/self/fd/2, where /dev/stderr leads, stand for a file that is already open. */
static bool is_descriptor_link(const struct stat *link)
{
    struct stat descriptors;
    return stat("/proc/self/fd", &descriptors) == 0 && descriptors.st_dev == link->st_dev;
}

/* Follows `file->target` to the name that a shell's > would write to, which need not exist. */
static bool follow_links(struct atomic_file *file, struct stat *status, bool *exists)
{
    for (int hops = 0; (*exists = lstat(file->target, status) == 0); hops++) {
        if (!S_ISLNK(status->st_mode) || is_descriptor_link(status))
            return true;
        char name[PATH_MAX] = "";
        errno = ELOOP;
        if (hops == MOST_LINKS || readlink(file->target, name, sizeof name - 1) < 0)
            return false;
        char *next = beside(file->target, name);
        if (!next)
            return false;
        free(file->target);
        file->target = next;
    }
    return errno == ENOENT;
}

/* One of our own descriptors is shared, so that we write where its other users do. */
static int open_in_place(const char *path)
{
    const char *name = strrchr(path, '/');
    uint64_t fd;
    struct stat ours;
    struct stat named;
    if (name && tld_parse_number(name + 1, &fd) && fd <= INT_MAX && fstat((int)fd, &ours) == 0 &&
        stat(path, &named) == 0 && ours.st_dev == named.st_dev && ours.st_ino == named.st_ino)
        return fcntl((int)fd, F_DUPFD_CLOEXEC, 0);
    return open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
}

bool atomic_file_open(struct atomic_file *file, const char *path)
{
    *file = (struct atomic_file){.fd = -1, .target = strdup(path)};
    struct stat status;
    bool exists;
    if (!file->target || !follow_links(file, &status, &exists))
        return false;
    if (exists && !S_ISREG(status.st_mode))
        return (file->fd = open_in_place(file->target)) >= 0;
    if (exists && access(file->target, W_OK) != 0)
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
