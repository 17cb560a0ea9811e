/* Records regions as a Chrome trace. A manual duration need not nest, so it is an async slice. */
#include <tldecode/trace.h>
#include <unistd.h>

#include "common/chrome_events.h"
#include "trace/libc.h"
#include "trace/lineage.h"
#include "trace/pages.h"
#include "trace/trace_file.h"

struct recording {
    tld_trace_file file;
    uint32_t pid;
    tld_writer out;
};

static tld_status write_file(void *user, const void *data, size_t size)
{
    return tld_write_trace_file(&((struct recording *)user)->file, data, size);
}

static tld_status record_event(void *user, const tld_trace_event *event)
{
    struct recording *recording = user;
    tld_writer *out = &recording->out;
    const tld_chrome_track track = {recording->pid, (uint32_t)event->thread_id};
    if (event->nested && event->edge == TLD_END) {
        tld_chrome_end(out, track, event->timestamp);
        return out->status;
    }
    if (event->nested)
        tld_chrome_begin(out, track, event->timestamp, false);
    else
        tld_chrome_async(out, track, event->timestamp, event->region, event->edge == TLD_END);
    tld_chrome_name(out, event->label, "region");
    tld_chrome_close(out);
    return out->status;
}

static tld_status record_usage(void *user, const tld_usage *usage)
{
    struct recording *recording = user;
    tld_chrome_counter(&recording->out, recording->pid, usage->timestamp, "maxrss", "KiB",
                       usage->maxrss);
    tld_chrome_counter(&recording->out, recording->pid, usage->timestamp, "minflt", "faults",
                       usage->minflt);
    return recording->out.status;
}

static tld_status flush(void *user)
{
    return tld_writer_flush(&((struct recording *)user)->out);
}

static tld_status close_recording(void *user)
{
    struct recording *recording = user;
    tld_chrome_footer(&recording->out);
    const tld_status status = tld_close_trace_file(&recording->file, flush(recording));
    tld_pages_free(recording, sizeof *recording);
    return status;
}

/* The head is written at once, since the program may exec before the first flush. */
static tld_status open_recording(struct recording *recording, const char *path)
{
    tld_label_text writer;
    tld_describe_writer(&writer);
    TLD_TRY(tld_open_trace_file(&recording->file, path));
    recording->pid = (uint32_t)getpid();
    tld_writer_init(&recording->out, write_file, recording);
    tld_chrome_header(&recording->out, recording->pid, tld_program_name());
    tld_chrome_note(&recording->out, recording->pid, writer.text);
    const tld_status status = flush(recording);
    return status == TLD_OK ? TLD_OK : tld_close_trace_file(&recording->file, status);
}

static tld_status create(tld_recorder *recorder, const char *path)
{
    struct recording *recording = tld_pages_new(sizeof *recording);
    const tld_status status = recording ? open_recording(recording, path) : TLD_E_MEMORY;
    if (status == TLD_OK)
        *recorder = (tld_recorder){record_event, record_usage, flush, close_recording, recording};
    else
        tld_pages_free(recording, sizeof *recording);
    return status;
}

tld_status tld_chrome_recorder(tld_recorder *recorder, const char *path)
{
    return tld_create_guarded(create, recorder, path);
}
