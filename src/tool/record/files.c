#include "record/files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/diagnostics.h"

void destinations_open(struct destinations *files, const char *path, bool force)
{
    *files = (struct destinations){
        .path = path, .force = force, .is_stream = true, .first_fd = STDOUT_FILENO};
    if (strcmp(path, "-") == 0) {
        if (isatty(STDOUT_FILENO))
            die("a capture is binary; pipe it on, as in 'tldecode record -o - | tldecode dump -'");
        files->path = "standard output";
        return;
    }
    struct stat status;
    const bool exists = stat(path, &status) == 0;
    files->is_stream = exists && !S_ISREG(status.st_mode);
    files->made_first = !exists;
    if (exists && !files->is_stream && !force)
        die("%s exists; --force overwrites it", path);
    /* It is emptied only when there is something to put in its place. */
    files->first_fd = open(path, O_WRONLY | O_CLOEXEC | (exists ? 0 : O_CREAT | O_EXCL), 0666);
    if (files->first_fd < 0)
        die("cannot write %s: %s", path, strerror(errno));
}

static void fail(struct destinations *files, const char *name, int error)
{
    files->broken = true;
    if (error == EPIPE)
        return;
    say_error("cannot write %s: %s", name, strerror(error));
    files->failed = true;
}

/* run.bin is followed by run.2.bin, and by the next free name if that one must not be replaced. */
static int open_next(struct destinations *files, const char **name)
{
    const char *slash = strrchr(files->path, '/');
    const char *base = slash ? slash + 1 : files->path;
    const char *dot = strrchr(base, '.');
    const char *ending = dot && dot != base ? dot : base + strlen(base);
    const size_t size = strlen(files->path) + sizeof ".4294967295";
    char *path = must_have(tld_arena_alloc(&files->storage, size, 1));
    int fd;
    do {
        (void)snprintf(path, size, "%.*s.%u%s", (int)(ending - files->path), files->path,
                       ++files->number, ending);
        fd = open(path, O_WRONLY | O_CLOEXEC | O_CREAT | (files->force ? O_TRUNC : O_EXCL), 0666);
    } while (fd < 0 && errno == EEXIST);
    *name = path;
    return fd;
}

static int take_first(struct destinations *files)
{
    files->number = 1;
    return files->is_stream || ftruncate(files->first_fd, 0) == 0 ? files->first_fd : -1;
}

struct destination *destinations_take(struct destinations *files)
{
    if (files->is_stream && files->all.count > 0) {
        struct destination *pipe = files->all.at[0];
        if (pipe->busy || !pipe->spool) {
            say_error(
                "another application connected, but %s holds one at a time; its data is discarded",
                files->path);
            return NULL;
        }
        pipe->busy = true;
        return pipe;
    }
    struct destination *destination =
        must_have(tld_arena_alloc(&files->storage, 1, sizeof *destination));
    *destination = (struct destination){.name = files->path, .busy = true};
    const int fd = files->number == 0 ? take_first(files) : open_next(files, &destination->name);
    if (fd < 0 || !(destination->spool = spool_new(fd))) {
        fail(files, destination->name, fd < 0 ? errno : ENOMEM);
        return NULL;
    }
    must_succeed(TLD_APPEND(files->all, destination));
    return destination;
}

void destinations_give_back(struct destinations *files, struct destination *destination)
{
    destination->busy = false;
    if (!files->is_stream && destination->spool)
        spool_finish(destination->spool);
}

bool destinations_tend(struct destinations *files, bool closing)
{
    bool all_closed = true;
    for (size_t i = 0; i < files->all.count; i++) {
        struct destination *destination = files->all.at[i];
        if (destination->spool && closing && !destination->busy)
            spool_finish(destination->spool);
        if (destination->spool && spool_is_done(destination->spool)) {
            if (spool_error(destination->spool))
                fail(files, destination->name, spool_error(destination->spool));
            spool_free(destination->spool);
            destination->spool = NULL;
        }
        all_closed &= !destination->spool;
    }
    return all_closed;
}

void destinations_remove_unused(const struct destinations *files)
{
    if (files->made_first && files->number == 0)
        (void)unlink(files->path);
}
