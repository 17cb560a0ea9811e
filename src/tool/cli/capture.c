#include "cli/capture.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#include "cli/connection.h"
#include "cli/diagnostics.h"
#include "cli/output.h"
#include "input/file.h"
#include "input/input.h"

enum {
    MOST_LISTED_STREAMS = 20
};

static volatile sig_atomic_t interrupted;

static void note_interrupt(int number)
{
    (void)number;
    interrupted = true;
}

static void follow(struct file *file)
{
    const struct sigaction action = {.sa_handler = note_interrupt};
    (void)sigaction(SIGINT, &action, NULL);
    (void)sigaction(SIGTERM, &action, NULL);
    (void)sigaction(SIGHUP, &action, NULL);
    file->follow_until = &interrupted;
}

static void print_problem(const struct capture *capture, const struct stream *stream,
                          const tld_problem *problem)
{
    char which[64] = "";
    char where[64] = "";
    if (stream && (stream->peers || stream->number > 1))
        (void)snprintf(which, sizeof which, "stream %u%s: ", stream->number,
                       stream->from_recorder ? " (recorder)" : "");
    if (problem->offset != TLD_NO_OFFSET)
        (void)snprintf(where, sizeof where, "offset %" PRIu64 ": ", problem->offset);
    (problem->severity == TLD_ERROR ? say_error : say)("%s: %s%s%s: %s", capture->name, which,
                                                       where, tld_severity_name(problem->severity),
                                                       problem->message);
}

static void show_problem(const struct capture *capture, const struct stream *stream,
                         const tld_problem *problem)
{
    if (capture->flush)
        capture->flush(capture->user);
    if (capture->problem)
        capture->problem(capture->user, stream ? stream->number : 0, problem);
    else
        print_problem(capture, stream, problem);
}

void capture_report(struct capture *capture, const struct stream *stream,
                    const tld_problem *problem)
{
    capture->damaged |= problem->severity == TLD_ERROR;
    if (tally_add(&capture->tally, problem))
        show_problem(capture, stream, problem);
}

static tld_status take_problem(void *user, const tld_problem *problem)
{
    capture_report(user, NULL, problem);
    return TLD_OK;
}

static tld_status take_summary(void *user, const tld_problem *problem)
{
    show_problem(user, NULL, problem);
    return TLD_OK;
}

/* Says why there is nothing to work with. */
static int refuse(const struct capture *capture, const char *cause)
{
    if (capture->problem)
        capture->problem(
            capture->user, 0,
            &(tld_problem){TLD_ERROR, tld_rule_name(TLD_RULE_UNREADABLE), TLD_NO_OFFSET, cause});
    else
        say_error("%s: %s", capture->name, cause);
    return STATUS_TROUBLE;
}

static int refuse_choice(const struct capture *capture)
{
    const size_t count = capture->found.count;
    char cause[TLD_MESSAGE_SIZE];
    if (capture->wanted > count)
        (void)snprintf(cause, sizeof cause, "has no stream %u: it holds %zu", capture->wanted,
                       count);
    else
        (void)snprintf(cause, sizeof cause, "holds %zu streams; choose one with --stream N", count);
    (void)refuse(capture, cause);
    for (size_t i = 0; i < TLD_MIN(count, MOST_LISTED_STREAMS) && !capture->problem; i++) {
        const struct stream *stream = capture->found.at[i];
        say_error("  stream %u: pid %" PRIu32 ", %s, %" PRIu64 " messages%s%s", stream->number,
                  stream->metadata.pid,
                  stream->metadata.process ? stream->metadata.process : "no process name",
                  stream->info.messages, stream->peers ? ", " : "",
                  stream->peers ? stream->peers : "");
    }
    return STATUS_TROUBLE;
}

static int conclude(const struct capture *capture, const struct input *input, tld_status status)
{
    const int damage = capture->damaged ? STATUS_FAILED : STATUS_FINE;
    const bool chose = capture->options->given & TAKES(STREAM);
    if (status == TLD_STOP)
        return damage;
    if (status == TLD_E_FORMAT)
        return refuse(capture, "is text or other data, not an Arm NN capture: it holds no packet "
                               "of the profiling protocol and no JSON profile");
    if (status == TLD_E_INVALID || status == TLD_E_LIMIT)
        return STATUS_TROUBLE; /* a problem has given the cause */
    must(status);

    if (input->is_json && !capture->profile)
        return refuse(
            capture,
            "is a JSON profile, which has no packets or messages; 'tldecode report' reads it");
    if (input->is_json)
        return capture->wanted > 1
                   ? refuse(capture, "is a JSON profile, which has no streams to choose among")
                   : damage;
    if (input->is_empty)
        return capture->damaged
                   ? STATUS_TROUBLE
                   : refuse(capture,
                            "is empty; Arm NN completes its file when the runtime is destroyed");
    if (capture->found.count == 0)
        return refuse(
            capture,
            "is a pcap, but no TCP connection that was searched in it carries an Arm NN stream; if "
            "its snap length is short, the payloads were lost: capture with tcpdump -s 0");
    if (capture->wanted > capture->found.count ||
        (!chose && capture->wanted && capture->found.count > 1))
        return refuse_choice(capture);
    return damage;
}

static void before_read(void *user, const struct file *file)
{
    struct capture *capture = user;
    if (capture->flush)
        capture->flush(capture->user);
    /* A bar would tear output that is streaming to the same screen. */
    if (!file->follow_until && !(capture->flush && output_is_terminal()))
        progress_update(&capture->progress, (uint64_t)file->position,
                        file->regular ? (uint64_t)file->size : 0);
}

int capture_read(struct capture *capture, const char *path)
{
    const struct options *options = capture->options;
    struct input input = {
        .filter = {(uint16_t)option_number(options, OPTION_PORT, 1, UINT16_MAX, 0),
                   option_value(options, OPTION_FILTER)},
        .receiver = connection_receiver(capture),
        .profile = capture->profile,
    };
    input.receiver.problems = (tld_problem_sink){take_problem, capture};
    capture->wanted =
        (unsigned)option_number(options, OPTION_STREAM, 1, UINT_MAX, !capture->all_streams);
    capture->name = strcmp(path, "-") == 0 ? "standard input" : path;

    struct file file;
    if (!file_open(&file, path))
        return refuse(capture,
                      errno == EISDIR ? "is a folder; name a capture file in it" : strerror(errno));
    if (options->given & TAKES(FOLLOW))
        follow(&file);
    file.before_read = before_read;
    file.user = capture;

    const tld_status status = input_read(&input, &file.source);
    source_close(&file.source);
    clear_status();
    connections_release(capture);
    capture->is_json = input.is_json;
    tally_sum_up(&capture->tally, &(tld_problem_sink){take_summary, capture});
    return conclude(capture, &input, status);
}

void capture_free(struct capture *capture)
{
    free(capture->streams.at);
    free(capture->found.at);
    free(capture->connections.at);
    tld_arena_free(&capture->storage);
}
