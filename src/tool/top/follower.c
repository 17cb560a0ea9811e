#include "top/follower.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "common/clock.h"
#include "input/folder.h"
#include "profile/stats.h"
#include "record/backlog.h"

/* Text is held in memory to be recognised, and none of it is of use here. */
#define MOST_TEXT (1 << 20)

/* When the file was last written, by our clock. Before the machine started, that wraps around. */
static uint64_t time_of_writing(const struct stat *status)
{
    const uint64_t written =
        (uint64_t)status->st_mtim.tv_sec * TLD_SECOND + (uint64_t)status->st_mtim.tv_nsec;
    return tld_now_ns() - tld_subtract_capped(tld_clock_ns(CLOCK_REALTIME), written);
}

static bool has_stopped_growing(const struct follower *follower)
{
    return tld_now_ns() - follower->feed.arrival >= follower->feed.monitor->window_length;
}

static size_t take(struct follower *follower, size_t size)
{
    follower->position += size;
    if (follower->position > follower->backlog) {
        follower->feed.arrival = tld_now_ns();
        follower->feed.is_history = false;
    }
    return size;
}

/* A parser says so only at the end of its input, which a file that is followed never reaches. */
static bool is_no_capture(const struct follower *follower)
{
    const struct capture *capture = &follower->feed.capture;
    if (follower->position < (follower->feed.is_history ? 1 : LARGEST_PACKET))
        return false;
    if (capture->streams.count != 1)
        return capture->reader ? capture->reader->takes_text : follower->feed.is_history;
    const struct stream *stream = &capture->streams.at[0]->stream;
    return !stream->peers && tld_parser_stream(stream->parser)->packets == 0;
}

/* At the end of a regular file: whether to look again. */
static bool wait_for_growth(struct follower *follower)
{
    struct stat status;
    if (fstat(follower->fd, &status) == 0 && (uint64_t)status.st_size < follower->position)
        return source_fail(&follower->source, "the file shrank while it was followed");
    follower->backlog = follower->position;
    return !is_no_capture(follower) && (follower->endless || !has_stopped_growing(follower)) &&
           follower->wait(follower->user, -1);
}

static size_t pull(struct source *source, void *buffer, size_t size)
{
    struct follower *follower = (struct follower *)source;
    const struct input_reader *reader = follower->feed.capture.reader;
    if (reader && reader->takes_text && follower->position > MOST_TEXT)
        return 0;
    while (follower->wait(follower->user, follower->fd)) {
        const ssize_t count = read(follower->fd, buffer, size);
        if (count > 0)
            return take(follower, (size_t)count);
        if (count < 0 && errno != EAGAIN && errno != EINTR)
            return source_fail(source, "cannot read past byte %llu: %s",
                               (unsigned long long)follower->position, strerror(errno));
        if (count == 0 && !(follower->regular && wait_for_growth(follower)))
            break;
    }
    return 0;
}

static void close_input(struct source *source)
{
    const struct follower *follower = (struct follower *)source;
    if (follower->fd != STDIN_FILENO)
        (void)close(follower->fd);
}

/* It does not block, so that a named pipe can be opened before it has a writer. */
static int open_data(const char *path)
{
    char inside[PATH_MAX];
    const char *const *files = capture_folder_files(path);
    if (files && !path_in(inside, path, files[0]))
        return -1;
    return open(files ? inside : path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
}

tld_status follower_open(struct follower *follower, const char *path, struct error *error)
{
    const bool is_stdin = strcmp(path, "-") == 0;
    follower->source = (struct source){pull, close_input};
    follower->name = is_stdin ? "standard input" : path;
    follower->fd = is_stdin ? STDIN_FILENO : open_data(path);
    struct stat status;
    struct statfs system;
    if (follower->fd < 0 || fstat(follower->fd, &status) != 0)
        return error_set(error, "%s: %s", follower->name, strerror(errno));
    if (S_ISDIR(status.st_mode) || isatty(follower->fd)) {
        close_input(&follower->source);
        return error_set(error, "%s: is a %s; name a capture, or pipe one in", follower->name,
                         S_ISDIR(status.st_mode) ? "folder" : "terminal");
    }
    follower->regular = S_ISREG(status.st_mode);
    follower->named_pipe = S_ISFIFO(status.st_mode) && fstatfs(follower->fd, &system) == 0 &&
                           system.f_type != PIPEFS_MAGIC;
    follower->backlog = follower->regular ? (uint64_t)status.st_size : 0;
    follower->feed.arrival = follower->regular ? time_of_writing(&status) : tld_now_ns();
    return TLD_OK;
}

bool follower_is_behind(const struct follower *follower)
{
    return follower->position < follower->backlog;
}

/* Says why an input that has been read gave nothing to show, if that is so. */
static tld_status conclude(const struct follower *follower, tld_status status, struct error *error)
{
    const struct capture *capture = &follower->feed.capture;
    const char *name = follower->name;
    if (status == TLD_E_MEMORY)
        return status;
    if (follower->feed.monitor->stopped)
        return TLD_OK;
    if (status == TLD_E_FORMAT)
        return error_set(error,
                         "%s: is text or other data, not an Arm NN capture; to run a command, "
                         "put -- before it",
                         name);
    if (capture->reader && capture->reader->import)
        return error_set(error,
                         "%s: is %s, which is written only at the end of a run; "
                         "'tldecode report' reads it",
                         name, capture->reader->name);
    if (capture->streams.count > 0)
        return TLD_OK; /* any cause of an early end is among the problems */
    if (capture->problems.has_error)
        return error_set(error, "%s: there is nothing to show", name);
    if (!capture->reader)
        return error_set(error, "%s: is empty%s", name,
                         follower->regular ? "; --follow waits for it to grow" : "");
    return error_set(error, "%s: is %s, but %s", name, capture->reader->name,
                     capture->reader->no_stream);
}

tld_status follower_run(struct follower *follower, struct monitor *monitor, struct error *error)
{
    struct feed *feed = &follower->feed;
    feed->monitor = monitor;
    feed_open(feed, follower->name);
    feed->receiver.filter = follower->filter;
    feed->is_history = follower->regular && has_stopped_growing(follower);
    tld_status status = read_input(&follower->source, &feed->receiver, NULL, &feed->capture.reader);
    status = conclude(follower, status, error);
    monitor->stopped |= status != TLD_OK;
    const tld_status closing = feed_close(feed);
    source_close(&follower->source);
    return status != TLD_OK ? status : closing;
}
