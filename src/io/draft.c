#include "io/draft.h"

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

bool draft_open(struct draft *draft, const char *path)
{
    *draft = (struct draft){.fd = -1};
    struct stat status;
    const bool exists = stat(path, &status) == 0;
    if (exists && !S_ISREG(status.st_mode)) {
        draft->fd = open(path, O_WRONLY | O_CLOEXEC);
        return draft->fd >= 0;
    }
    if (exists && access(path, W_OK) != 0)
        return false;

    /* Through a symbolic link, it is the file that is replaced and not the link. */
    draft->target = exists ? realpath(path, NULL) : strdup(path);
    char *temporary;
    if (!draft->target || asprintf(&temporary, "%s.XXXXXX", draft->target) < 0)
        return false;
    draft->fd = mkostemp(temporary, O_CLOEXEC);
    if (draft->fd < 0) {
        free(temporary);
        return false;
    }
    draft->temporary = temporary;
    /* Some file systems have no modes, and that is no reason to fail. */
    (void)fchmod(draft->fd, exists ? status.st_mode & 0777 : mode_of_new_file());
    return true;
}

bool draft_publish(struct draft *draft)
{
    if (close(draft->fd) != 0 || (draft->temporary && rename(draft->temporary, draft->target) != 0))
        return false;
    const struct draft done = *draft;
    *draft = (struct draft){.fd = -1};
    free(done.temporary);
    free(done.target);
    return true;
}

void draft_discard(const struct draft *draft)
{
    if (draft->temporary)
        (void)unlink(draft->temporary);
}
