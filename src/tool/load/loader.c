#include "load/loader.h"

#include <errno.h>
#include <string.h>

#include "input/folder.h"
#include "load/replay.h"
#include "load/runs.h"
#include "profile/store.h"

static void tell_listener(void *user, const struct logged_problem *item)
{
    const struct capture *capture = user;
    if (capture->request->on_problem)
        capture->request->on_problem(capture->request->user, capture, item);
}

static tld_status take_problem(void *log, const tld_problem *problem)
{
    return problem_log_add(log, NULL, problem);
}

#define REFUSE(capture, ...)                                                                       \
    refuse_input(&(tld_problem_sink){take_problem, &(capture)->problems}, TLD_RULE_UNREADABLE,     \
                 __VA_ARGS__)

static tld_status check_streams(struct capture *capture)
{
    const struct request *request = capture->request;
    const size_t count = capture->streams.count;
    if (count == 0)
        return REFUSE(capture, "is %s, but %s", capture->reader->name, capture->reader->no_stream);
    capture->needs_choice =
        request->stream ? request->stream > count : count > 1 && !request->all_streams;
    if (!capture->needs_choice)
        return TLD_OK;
    return request->stream
               ? REFUSE(capture, "has no stream %u: it holds %zu", request->stream, count)
               : REFUSE(capture, "holds %zu streams; choose one with --stream N", count);
}

/* Takes `*profile` if it is of use. */
static tld_status accept_import(struct capture *capture, tld_profile **profile)
{
    const char *kind = capture->reader->name;
    if (!*profile)
        return REFUSE(capture,
                      "is %s, which has no packets or messages; 'tldecode report' reads it", kind);
    if (capture->request->stream > 1)
        return REFUSE(capture, "is %s, which has no streams to choose among", kind);
    return runs_add_imported(capture, profile);
}

static tld_status refuse_unknown(struct capture *capture)
{
    const bool is_binary = capture->reader && capture->reader->is_binary;
    capture->reader = NULL;
    if (is_binary)
        return REFUSE(capture, "is binary data, not an Arm NN capture: it holds no packet of the "
                               "profiling protocol; if it is a log with a JSON profile, first "
                               "take out its NULs, with tr -d '\\000'");
    return REFUSE(capture, "is text or other data, not an Arm NN capture: it holds no packet "
                           "of the profiling protocol and no JSON profile");
}

/* Says why an input that has been read holds nothing to work with, if that is so. */
static tld_status conclude(struct capture *capture, tld_status status, tld_profile **imported)
{
    if (status == TLD_E_FORMAT)
        return refuse_unknown(capture);
    if (status == TLD_E_LIMIT && capture->problems.counts[TLD_RULE_LIMIT] > 0)
        return E_REFUSED;
    TLD_TRY(status);
    if (!capture->reader && capture->problems.has_error)
        return E_REFUSED;
    if (!capture->reader)
        return REFUSE(capture, "is empty; Arm NN completes its file when the runtime is destroyed");
    TLD_TRY(capture->reader->import ? accept_import(capture, imported) : check_streams(capture));
    return runs_finish(capture);
}

static tld_status read_source(struct capture *capture, struct source *source,
                              tld_profile **imported)
{
    const struct request *request = capture->request;
    if (request->needs & NEED_PROFILE && !(*imported = tld_profile_new()))
        return TLD_E_MEMORY;
    if (*imported)
        (*imported)->is_for_details = request->needs & NEED_DETAILS;
    struct receiver receiver = runs_receiver(capture);
    receiver.filter = request->filter;
    receiver.folder = capture->folder;
    receiver.problems = (tld_problem_sink){take_problem, &capture->problems};

    const tld_status status = read_input(source, &receiver, *imported, &capture->reader);
    runs_close_connections(capture);
    const tld_status result = status == TLD_STOP ? TLD_OK : conclude(capture, status, imported);
    TLD_TRY(problem_log_sum_up(&capture->problems));
    return result;
}

/* Closes `source`. */
static tld_status load_source(struct capture *capture, struct source *source)
{
    tld_profile *imported = NULL;
    const tld_status status = read_source(capture, source, &imported);
    tld_profile_free(imported);
    source_close(source);
    return status;
}

tld_status capture_load(struct capture *capture, const char *path, const struct request *request)
{
    *capture = (struct capture){.name = strcmp(path, "-") == 0 ? "standard input" : path,
                                .request = request,
                                .problems = {.listener = tell_listener, .user = capture}};
    if (request->replay && request->replay->recorded)
        return load_source(capture, replay_play(request->replay));
    struct file file;
    const char *const *files = capture_folder_files(path);
    capture->folder = files ? path : NULL;
    if (!(files ? file_open_in(&file, path, files[0]) : file_open(&file, path)))
        return REFUSE(capture, "%s",
                      errno == EISDIR ? "is a folder; name a capture file in it" : strerror(errno));
    file.follow_until = request->follow_until;
    file.before_read = request->before_read;
    file.user = request->user;
    if (!request->replay || (file.regular && strcmp(path, "-") != 0))
        return load_source(capture, &file.source);
    const tld_status status = load_source(capture, replay_record(request->replay, &file.source));
    source_close(&file.source);
    return status;
}

void capture_free(struct capture *capture)
{
    runs_release(capture);
    problem_log_free(&capture->problems);
    tld_arena_free(&capture->storage);
}
