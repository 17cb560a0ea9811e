#include "cli/atomic_file.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static mode_t mode_of_new_file(void)
{
    const mode_t mask = umask(0);
    (void)umask(mask);
    return 0666 & ~mask;
}

bool atomic_file_open(struct atomic_file *file, const char *path)
{
    *file = (struct atomic_file){.fd = -1};
    struct stat status;
    const bool exists = stat(path, &status) == 0;
    if (exists && !S_ISREG(status.st_mode)) {
        file->fd = open(path, O_WRONLY | O_CLOEXEC);
        return file->fd >= 0;
    }
    if (exists && access(path, W_OK) != 0)
        return false;

    /* Through a symbolic link, it is the file that is replaced and not the link. */
    file->target = exists ? realpath(path, NULL) : strdup(path);
    char *temporary;
    if (!file->target || asprintf(&temporary, "%s.XXXXXX", file->target) < 0)
        return false;
    file->fd = mkostemp(temporary, O_CLOEXEC);
    if (file->fd < 0) {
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
