#include "record/destinations.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/files.h"

#define NAME_SIZE (PATH_MAX + sizeof ".4294967295")

/* Whether `program`, which has no slash, names the file in some folder of $PATH. */
static bool is_on_path(const struct stat *file, const char *program)
{
    const char *folders = getenv("PATH");
    for (const char *folder = folders ? folders : "/bin:/usr/bin";; folder++) {
        char path[PATH_MAX];
        const int length = (int)strcspn(folder, ":");
        (void)snprintf(path, sizeof path, "%.*s%s%s", length, folder, length ? "/" : "", program);
        if (is_file_at(file, path))
            return true;
        folder += length;
        if (!*folder)
            return false;
    }
}

/* Why a file must not be replaced even with --force, or NULL. */
static const char *why_protected(const struct destinations *files, const struct stat *file)
{
    char *const *command = files->command;
    if (is_file_at(file, files->settings.input) || is_file_open_as(file, STDIN_FILENO))
        return "is the input";
    for (size_t i = 0; command && command[i]; i++) {
        const char *equals = strchr(command[i], '='); /* as in --model=FILE */
        if (is_file_at(file, command[i]) || (equals && is_file_at(file, equals + 1)) ||
            (i == 0 && !strchr(*command, '/') && is_on_path(file, *command)))
            return "is part of the command";
    }
    const int fd = descriptor_for(file, O_APPEND);
    return fd > STDOUT_FILENO || (fd >= 0 && fcntl(fd, F_GETFL) & O_APPEND) ? "is open as a log"
                                                                            : NULL;
}

/* run.bin is number 1, and run.2.bin number 2. */
static void name_file(char name[NAME_SIZE], const char *path, unsigned number)
{
    const char *slash = strrchr(path, '/');
    const char *base = slash ? slash + 1 : path;
    const char *dot = strrchr(base, '.');
    const char *ending = dot && dot != base ? dot : base + strlen(base);
    if (number == 1)
        (void)snprintf(name, NAME_SIZE, "%s", path);
    else
        (void)snprintf(name, NAME_SIZE, "%.*s.%u%s", (int)(ending - path), path, number, ending);
}

/* Checks the first file and, with --force, those that follow it as far as they exist. */
static tld_status refuse_to_replace(const struct destinations *files, struct error *error)
{
    char name[NAME_SIZE];
    struct stat status;
    for (unsigned number = 1; number == 1 || files->settings.force; number++) {
        name_file(name, files->settings.path, number);
        const bool exists = stat(name, &status) == 0;
        const char *why = exists ? why_protected(files, &status) : NULL;
        if (why)
            return error_set(error, "%s %s; choose another file for the output", name, why);
        if (exists && !files->settings.force)
            return error_set(error, "%s exists; --force overwrites it", name);
        if (!exists && number > 1)
            break;
    }
    return TLD_OK;
}

tld_status destinations_open(struct destinations *files, const struct output_settings *settings,
                             char *const *command, struct notice_sink notices, struct error *error)
{
    const char *path = settings->path;
    *files = (struct destinations){*settings, command, notices, .is_stream = true, .first_fd = -1};
    if (strcmp(path, "-") == 0) {
        if (isatty(STDOUT_FILENO))
            return error_set(error, "a capture is binary; pipe it on, as in "
                                    "'tldecode record -o - | tldecode dump -'");
        files->settings.path = "standard output";
        files->first_fd = STDOUT_FILENO;
        return TLD_OK;
    }
    struct stat status;
    const bool exists = stat(path, &status) == 0;
    /* As with -o /dev/fd/3 3>>FILE, where the recording is added to what is there. */
    const bool appends = exists && descriptor_for(&status, O_APPEND) > STDERR_FILENO;
    files->is_stream = appends || (exists && !S_ISREG(status.st_mode));
    if (!files->is_stream)
        TLD_TRY(refuse_to_replace(files, error));
    /* It is emptied only when there is something to put in its place. */
    files->first_fd =
        open(path, O_WRONLY | O_APPEND | O_CLOEXEC | (exists ? 0 : O_CREAT | O_EXCL), 0666);
    if (files->first_fd < 0)
        return error_set(error, "cannot write %s: %s", path, strerror(errno));
    files->made_first = !exists;
    return TLD_OK;
}

static void fail(struct destinations *files, const char *name, int error)
{
    files->broken = true;
    if (error == EPIPE)
        return;
    files->failed = true;
    files->notices.trouble("cannot write %s: %s", name, strerror(error));
}

/* Passes over the names that may not be replaced. -1 with errno. */
static int open_next(struct destinations *files, char name[NAME_SIZE])
{
    int fd;
    do {
        name_file(name, files->settings.path, ++files->number);
        if (files->number == 1)
            return files->is_stream || ftruncate(files->first_fd, 0) == 0 ? files->first_fd : -1;
        struct stat status;
        const bool replace = files->settings.force && stat(name, &status) == 0 &&
                             S_ISREG(status.st_mode) && !why_protected(files, &status) &&
                             !is_file_at(&status, files->settings.path);
        fd = open(name, O_WRONLY | O_CLOEXEC | O_CREAT | (replace ? O_TRUNC : O_EXCL), 0666);
    } while (fd < 0 && errno == EEXIST);
    return fd;
}

struct destination *destinations_take(struct destinations *files)
{
    struct destination *destination = files->newest;
    if (files->is_stream && destination) {
        if (destination->busy || !destination->spool) {
            files->notices.trouble(
                "another application connected, but %s holds one at a time; its data is discarded",
                destination->name);
            return NULL;
        }
    } else {
        char name[NAME_SIZE];
        const int fd = open_next(files, name);
        destination = fd < 0 ? NULL : malloc(sizeof *destination + strlen(name) + 1);
        if (!destination || !(destination->spool = spool_new(fd))) {
            fail(files, name, fd < 0 ? errno : ENOMEM);
            if (fd >= 0)
                (void)close(fd);
            free(destination);
            return NULL;
        }
        memcpy(destination->name, name, strlen(name) + 1);
        destination->next = files->newest;
        files->newest = destination;
    }
    destination->busy = true;
    return destination;
}

void destinations_give_back(struct destinations *files, struct destination *destination)
{
    destination->busy = false;
    if (!files->is_stream && destination->spool)
        spool_finish(destination->spool);
}

bool destinations_update(struct destinations *files, bool closing)
{
    bool all_closed = true;
    for (struct destination *each = files->newest; each; each = each->next) {
        if (each->spool && closing && !each->busy)
            spool_finish(each->spool);
        if (each->spool && spool_is_done(each->spool)) {
            const int error = spool_free(each->spool);
            each->spool = NULL;
            if (error)
                fail(files, each->name, error);
        }
        all_closed &= !each->spool;
    }
    return all_closed;
}

void destinations_free(struct destinations *files)
{
    if (files->number == 0 && files->first_fd > STDERR_FILENO)
        (void)close(files->first_fd);
    if (files->number == 0 && files->made_first)
        (void)unlink(files->settings.path);
    for (struct destination *each; (each = files->newest); free(each)) {
        files->newest = each->next;
        if (each->spool)
            (void)spool_free(each->spool);
    }
}
