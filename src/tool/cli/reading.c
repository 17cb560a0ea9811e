#include "cli/reading.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "base/signals.h"
#include "cli/diagnostics.h"
#include "cli/output.h"
#include "common/clock.h"
#include "import/chrome/chrome.h"
#include "input/file.h"
#include "load/run_folder.h"

enum {
    MOST_LISTED_STREAMS = 20
};

static volatile sig_atomic_t interrupted;
static uint64_t next_progress_ns;

static void note_interrupt(int number)
{
    (void)number;
    interrupted = true;
}

static const volatile sig_atomic_t *catch_interrupts(void)
{
    const struct sigaction action = {.sa_handler = note_interrupt};
    (void)sigaction(SIGINT, &action, NULL);
    (void)sigaction(SIGTERM, &action, NULL);
    if (!signal_is_ignored(SIGHUP))
        (void)sigaction(SIGHUP, &action, NULL);
    return &interrupted;
}

struct traffic_filter filter_from(const struct options *options)
{
    return (struct traffic_filter){(uint16_t)option_number(options, OPTION_PORT, 1, UINT16_MAX, 0),
                                   option_value(options, OPTION_FILTER)};
}

struct request request_from(const struct options *options, unsigned needs)
{
    return (struct request){
        .needs = needs,
        .skip = option_number(options, OPTION_SKIP, 0, UINT64_MAX, 0),
        .stream = (unsigned)option_number(options, OPTION_STREAM, 1, UINT_MAX, 0),
        .filter = filter_from(options),
        .follow_until = options->given & TAKES(FOLLOW) ? catch_interrupts() : NULL,
        .on_problem = print_problem,
        .before_read = show_progress,
    };
}

static void list_streams(const struct capture *capture)
{
    for (size_t i = 0; i < TLD_MIN(capture->streams.count, MOST_LISTED_STREAMS); i++) {
        const struct stream *stream = &capture->streams.at[i]->stream;
        say_error("  stream %u: pid %" PRIu32 ", %s, %" PRIu64 " messages%s%s", stream->number,
                  stream->metadata.pid,
                  stream->metadata.process ? stream->metadata.process : "no process name",
                  stream->info.messages, stream->peers ? ", " : "",
                  stream->peers ? stream->peers : "");
    }
}

void print_problem(void *user, const struct capture *capture, const struct logged_problem *item)
{
    const struct stream *stream = item->stream;
    const tld_problem *problem = &item->problem;
    (void)user;
    if (tld_rule_of(problem) == TLD_RULE_UNREADABLE) {
        say_error("%s: %s", capture->name, problem->message);
        if (capture->needs_choice)
            list_streams(capture);
        return;
    }
    char which[64] = "";
    char where[64] = "";
    if (stream && (stream->peers || stream->number > 1 || capture->connections.count > 1))
        (void)snprintf(which, sizeof which, "stream %u%s: ", stream->number,
                       stream->from_recorder ? " (recorder)" : "");
    if (problem->offset != TLD_NO_OFFSET)
        (void)snprintf(where, sizeof where, "offset %" PRIu64 ": ", problem->offset);
    if (problem->severity != TLD_NOTE && tld_rule_topic(tld_rule_of(problem)) != TLD_ABOUT_ADVICE)
        (problem->severity == TLD_ERROR ? say_error : say)(
            "%s: %s%s%s: %s", capture->name, which, where, tld_severity_name(problem->severity),
            problem->message);
}

/* A bar, once an input has taken over a second. */
void show_progress(void *user, uint64_t position, uint64_t size)
{
    static const char bar[] = "##############################";
    const int width = sizeof bar - 1;
    const double mebibytes = (double)position / (1 << 20);
    const uint64_t now = tld_now_ns();
    (void)user;
    if (now < next_progress_ns)
        return;
    next_progress_ns = now + TLD_SECOND / 10;

    const double part = size ? (double)position / (double)size : 0;
    if (position > size)
        show_status("read %.1f MiB", mebibytes);
    else
        show_status("[%-*.*s] %3.0f%%  %.1f MiB", width, (int)(part * width), bar, part * 100,
                    mebibytes);
}

int read_capture(struct capture *capture, const char *path, const struct request *request)
{
    next_progress_ns = request->follow_until ? UINT64_MAX : tld_now_ns() + TLD_SECOND;
    const tld_status status = capture_load(capture, path, request);
    clear_status();
    if (status == E_REFUSED)
        return STATUS_TROUBLE;
    must(status);
    return capture->problems.damaged ? STATUS_FAILED : STATUS_FINE;
}

static bool is_chrome_export(const char *path)
{
    struct file file;
    if (!file_open(&file, path))
        return false;
    const bool is_export = chrome_is_export(&file.source);
    source_close(&file.source);
    return is_export;
}

/* An earlier output in a folder of runs is passed over, but a capture there is not replaced. */
static bool is_earlier_output(const char *path)
{
    refuse_to_replace_files_of(path);
    if (!output_is_at(path))
        return false;
    if (is_chrome_export(path))
        return true;
    struct capture trial;
    (void)read_capture(&trial, path, &(struct request){0});
    if (trial.reader || trial.problems.items.count > trial.problems.counts[TLD_RULE_UNREADABLE])
        refuse_to_replace(path);
    capture_free(&trial);
    return true;
}

struct walk {
    const char *operand;
    input_fn *visit;
    void *user;
    bool found_any;
};

static tld_status visit_unless_output(void *user, const char *path)
{
    struct walk *walk = user;
    if (strcmp(path, walk->operand) != 0 && is_earlier_output(path))
        return TLD_OK;
    walk->found_any = true;
    walk->visit(walk->user, path);
    return TLD_OK;
}

void for_each_input(const char *operand, input_fn *visit, void *user)
{
    struct walk walk = {operand, visit, user};
    struct error error;
    must_accept(for_each_capture(operand, visit_unless_output, &walk, &error), &error);
    if (!walk.found_any)
        die("%s: is a folder with no captures in it", operand);
}
