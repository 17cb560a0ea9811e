#include "cli/capture.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "cli/diagnostics.h"
#include "io/file.h"

enum {
    BLOCK_SIZE = 128 << 10
};

static volatile sig_atomic_t interrupted;

static void note_interrupt(int number)
{
    (void)number;
    interrupted = true;
}

static void flush(const struct capture *capture)
{
    if (capture->flush)
        capture->flush(capture->user);
}

static tld_status take_problem(void *user, const tld_problem *problem)
{
    struct capture *capture = user;
    flush(capture);
    capture->damaged |= problem->severity == TLD_ERROR;
    (problem->severity == TLD_ERROR ? say_error : say)(
        "%s: offset %" PRIu64 ": %s: %s", capture->name, problem->offset,
        tld_severity_name(problem->severity), problem->message);
    return TLD_OK;
}

static tld_status take_metadata(void *user, const tld_metadata *metadata)
{
    struct stream *stream = user;
    tld_arena *text = &stream->capture->text;
    if (stream->has_metadata)
        return TLD_OK;
    stream->has_metadata = true;
    stream->metadata.pid = metadata->pid;
    stream->metadata.process = tld_arena_string(text, metadata->process);
    stream->metadata.software = tld_arena_string(text, metadata->software);
    return text->failed ? TLD_E_MEMORY : TLD_OK;
}

static tld_status take_directory(void *user, const tld_directory *directory)
{
    struct stream *stream = user;
    if (!stream->has_directory)
        stream->directory = (tld_directory){directory->stream_version, directory->pointer_bytes,
                                            directory->thread_id_bytes};
    stream->has_directory = true;
    return TLD_OK;
}

static tld_status take_counters(void *user, const tld_counter_directory *directory)
{
    (void)directory;
    ((struct stream *)user)->has_counters = true;
    return TLD_OK;
}

static struct stream *add_stream(struct capture *capture)
{
    struct stream *stream = must_have(tld_arena_alloc(&capture->text, 1, sizeof *stream));
    must_succeed(TLD_APPEND(capture->streams, stream));
    stream->capture = capture;
    stream->number = (unsigned)capture->streams.count;
    stream->parser = must_have(tld_parser_new());
    must(tld_parser_on_problem(stream->parser, take_problem, capture));
    must(tld_parser_on_metadata(stream->parser, take_metadata, stream));
    must(tld_parser_on_directory(stream->parser, take_directory, stream));
    must(tld_parser_on_counter_directory(stream->parser, take_counters, stream));
    must(capture->attach(capture->user, stream));
    return stream;
}

static tld_status parse(struct capture *capture, struct file *file, tld_parser *parser)
{
    static char block[BLOCK_SIZE];
    ssize_t count;
    while ((count = file_read(file, block, sizeof block)) > 0) {
        TLD_TRY(tld_parser_feed(parser, block, (size_t)count));
        flush(capture);
    }
    if (count < 0) {
        say_error("%s: %s", capture->name, strerror(errno));
        capture->damaged = true;
    }
    return tld_parser_finish(parser);
}

static int conclude(const struct capture *capture, const struct file *file, tld_status status)
{
    if (status == TLD_OK || status == TLD_STOP || status == TLD_E_LIMIT)
        return capture->damaged ? STATUS_FAILED : STATUS_FINE;
    if (file->position == 0)
        say_error("%s: is empty; Arm NN completes its file when the runtime is destroyed",
                  capture->name);
    else if (status == TLD_E_FORMAT)
        say_error("%s: is text or other data, not an Arm NN capture: it holds no packet of the "
                  "profiling protocol",
                  capture->name);
    else
        say_error("%s: %s", capture->name, tld_status_text(status));
    return STATUS_TROUBLE;
}

int capture_read(struct capture *capture, const char *path)
{
    capture->name = strcmp(path, "-") == 0 ? "standard input" : path;
    (void)option_number(capture->options, OPTION_STREAM, 1, 1, 1);
    struct file file;
    if (!file_open(&file, path)) {
        say_error("%s: %s", capture->name,
                  errno == EISDIR ? "is a folder; name a capture file in it" : strerror(errno));
        return STATUS_TROUBLE;
    }
    if (capture->options->given & TAKES(FOLLOW)) {
        const struct sigaction action = {.sa_handler = note_interrupt};
        (void)sigaction(SIGINT, &action, NULL);
        (void)sigaction(SIGTERM, &action, NULL);
        (void)sigaction(SIGHUP, &action, NULL);
        file.follow_until = &interrupted;
    }

    struct stream *stream = add_stream(capture);
    const tld_status status = parse(capture, &file, stream->parser);
    stream->info = *tld_parser_stream(stream->parser);
    tld_parser_free(stream->parser);
    stream->parser = NULL;
    file_close(&file);
    return conclude(capture, &file, status);
}

void capture_free(struct capture *capture)
{
    free(capture->streams.at);
    tld_arena_free(&capture->text);
}

static const char *why_no_messages(const struct stream *stream)
{
    if (!stream->has_metadata && !stream->has_directory && !stream->has_counters)
        return "it has no metadata either, so it may be what a recorder sent; the application's "
               "side is the file of m_OutgoingCaptureFile";
    if (stream->metadata.software && strstr(stream->metadata.software, "19.11"))
        return "Arm NN 19.11 records none; the timeline needs release 20.02 or later, with "
               "m_EnableProfiling and (from 20.05) m_TimelineEnabled";
    if (!stream->has_directory && !stream->has_counters)
        return "the application was never acknowledged; start the recorder first, or set "
               "m_FileOnly and m_TimelineEnabled in m_ProfilingOptions";
    if (!stream->has_directory)
        return "the timeline was off; set m_TimelineEnabled = true in "
               "IRuntime::CreationOptions::m_ProfilingOptions";
    return "the capture ended before a network was loaded, or the timeline was off; set "
           "m_TimelineEnabled = true in m_ProfilingOptions";
}

void explain_no_messages(const struct stream *stream)
{
    say("%s: no timeline messages: %s", stream->capture->name, why_no_messages(stream));
}
