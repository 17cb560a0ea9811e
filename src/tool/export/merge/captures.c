/* What each capture of a merged output is, and how it got its place. */
#include "export/merge/merge.h"

#define CAPTURE_COLUMNS(X)                                                                         \
    X(CAPTURE_NUMBER, "capture", NUMBER, 0, "its number, in the order given")                      \
    X(CAPTURE_FILE, "file", TEXT, 0, "where it came from")                                         \
    X(CAPTURE_STREAM, "stream", NUMBER, 0, "which of that file's streams it is")                   \
    X(CAPTURE_PID, "pid", NUMBER, 0, "the application's process id")                               \
    X(CAPTURE_PROCESS, "process", TEXT, 0, "its name")                                             \
    X(CAPTURE_SOFTWARE, "software", TEXT, 0, "the version that its writer gives")                  \
    X(CAPTURE_CLOCK, "clock", TEXT, 0, "the clock of its own times")                               \
    X(CAPTURE_TIMELINE, "timeline", NUMBER, 0, "captures can be compared if this is equal")        \
    X(CAPTURE_HOST, "aligned_with", NUMBER, 0, "the capture that gave it its place")               \
    X(CAPTURE_EVIDENCE, "evidence", TEXT, 0, "same-boot, nesting, same-process or assumed")        \
    X(CAPTURE_MOVED, "moved_ns", DURATION, 0, "how much later it is put, to be clear of others")   \
    X(CAPTURE_TRACK, "trace_pid", NUMBER, 0, "its process in a merged Chrome trace")
COLUMN_IDS(CAPTURE_COLUMNS);

static tld_status list_captures(struct rows *rows)
{
    rows->all.count = rows->from.merge->members.count;
    return TLD_OK;
}

/* The evidence may show what the producer does not say. */
static enum clock_kind clock_of(const struct member *member)
{
    if (member->tie.readings)
        return RAW_CLOCK;
    if (aligns(member->tie.evidence) && member->host->timing.producer == BY_TRACER &&
        member->timing.producer == BY_ARMNN && member->host->timing.readings.pairs.count > 0)
        return MONOTONIC_CLOCK;
    return member->timing.clock;
}

static void fill_capture(const struct rows *rows, size_t row, tld_cell *cells)
{
    static const char *const grounds[] = {[EVIDENCE_ASSUMED] = "assumed",
                                          [EVIDENCE_SAME_PROCESS] = "same-process",
                                          [EVIDENCE_NESTING] = "nesting",
                                          [EVIDENCE_SAME_BOOT] = "same-boot"};
    const struct member *member = &rows->from.merge->members.at[row];
    const struct run *run = member->timing.run;
    const struct stream *stream = &run->stream;
    cells[CAPTURE_NUMBER] = tld_number_cell(member->number);
    cells[CAPTURE_FILE] = tld_text_cell(run->capture->name);
    cells[CAPTURE_STREAM] = tld_ordinal_cell(stream->number);
    cells[CAPTURE_PID] = tld_optional_cell(stream->has_metadata, stream->metadata.pid);
    cells[CAPTURE_PROCESS] = tld_text_cell(stream->metadata.process);
    cells[CAPTURE_SOFTWARE] = tld_text_cell(stream->metadata.software);
    cells[CAPTURE_CLOCK] = tld_text_cell(clock_name(clock_of(member)));
    cells[CAPTURE_TIMELINE] = tld_ordinal_cell(member->timeline);
    cells[CAPTURE_HOST] = tld_ordinal_cell(aligns(member->tie.evidence) ? member->host->number : 0);
    cells[CAPTURE_EVIDENCE] = tld_text_cell(grounds[member->tie.evidence]);
    cells[CAPTURE_MOVED] = tld_number_cell(member->moved);
    cells[CAPTURE_TRACK] = tld_number_cell(member->pid);
}

const struct table captures_table = {
    TABLE(NULL, "captures", "Captures", CAPTURE_COLUMNS),
    .list = list_captures,
    .fill = fill_capture,
};
