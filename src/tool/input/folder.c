#include "input/folder.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

bool path_in(char path[static PATH_MAX], const char *folder, const char *name)
{
    if (snprintf(path, PATH_MAX, "%s/%s", folder, name) < PATH_MAX)
        return true;
    errno = ENAMETOOLONG;
    return false;
}

bool file_open_in(struct file *file, const char *folder, const char *name)
{
    char path[PATH_MAX];
    struct stat status;
    if (!path_in(path, folder, name) || stat(path, &status) != 0)
        return false;
    if (S_ISREG(status.st_mode))
        return file_open(file, path);
    errno = S_ISDIR(status.st_mode) ? EISDIR : EINVAL;
    return false;
}
