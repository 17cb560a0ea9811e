#include "input/stream.h"

#include <string.h>

static tld_status take_metadata(void *user, const tld_metadata *metadata)
{
    struct stream *stream = user;
    tld_arena *text = stream->text;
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

static tld_status take_end(void *user, const tld_stream_info *info)
{
    ((struct stream *)user)->info = *info;
    return TLD_OK;
}

tld_status stream_describe(struct stream *stream, tld_arena *text)
{
    stream->text = text;
    TLD_TRY(tld_parser_on_metadata(stream->parser, take_metadata, stream));
    TLD_TRY(tld_parser_on_directory(stream->parser, take_directory, stream));
    TLD_TRY(tld_parser_on_counter_directory(stream->parser, take_counters, stream));
    return tld_parser_on_end(stream->parser, take_end, stream);
}

const char *why_no_messages(const struct stream *stream)
{
    if (stream->number == 0 || stream->info.messages > 0)
        return NULL;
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

tld_status report_unacknowledged(const struct stream *stream, const tld_problem_sink *sink)
{
    if (!stream->has_metadata || stream->has_directory || stream->has_counters)
        return TLD_OK;
    return tld_report(sink, TLD_RULE_NEVER_ACKNOWLEDGED, TLD_NO_OFFSET,
                      "the application sent its metadata but no directory, so nothing "
                      "acknowledged it; start the recorder first, or set m_FileOnly");
}
