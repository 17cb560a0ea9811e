#include "load/run_folder.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "load/readers.h"

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

/* A folder that is not itself a capture. */
static bool is_plain_folder(const char *path)
{
    struct stat status;
    return strcmp(path, "-") != 0 && stat(path, &status) == 0 && S_ISDIR(status.st_mode) &&
           !capture_folder_files(path);
}

static tld_status visit_entry(const char *folder, const char *name, path_fn *visit, void *user)
{
    char *path;
    if (asprintf(&path, "%s%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/", name) < 0)
        return TLD_E_MEMORY;
    const tld_status status = is_plain_folder(path) ? TLD_OK : visit(user, path);
    free(path);
    return status;
}

tld_status for_each_capture(const char *path, path_fn *visit, void *user, struct error *error)
{
    if (!is_plain_folder(path))
        return visit(user, path);
    struct dirent **entries;
    const int count = scandir(path, &entries, is_visible, versionsort);
    if (count < 0)
        return error_set(error, "%s: %s", path, strerror(errno));
    tld_status status = TLD_OK;
    for (int i = 0; i < count; i++) {
        if (status == TLD_OK)
            status = visit_entry(path, entries[i]->d_name, visit, user);
        free(entries[i]);
    }
    free(entries);
    return status;
}
