#include "common/chrome_events.h"

#include "base/escape.h"

enum {
    MICROSECOND_DECIMALS = 3
};

TLD_INLINE void open_event(tld_writer *out, char phase, tld_chrome_track track, uint64_t time)
{
    tld_put(out, ",\n{\"ph\":\"");
    tld_put_char(out, phase);
    tld_put(out, "\",\"pid\":");
    tld_put_number(out, track.pid);
    tld_put(out, ",\"tid\":");
    tld_put_number(out, track.tid);
    tld_put(out, ",\"ts\":");
    out->at = tld_format_scaled(tld_writer_room(out, TLD_NUMBER_SIZE), time, MICROSECOND_DECIMALS);
}

void tld_chrome_name(tld_writer *out, const char *name, const char *category)
{
    tld_put(out, ",\"name\":");
    tld_put_json_text(out, name);
    tld_put(out, ",\"cat\":");
    tld_put_json_text(out, category);
    tld_put(out, ",\"args\":{");
}

void tld_chrome_close(tld_writer *out)
{
    tld_put(out, "}}");
}

static void finish_metadata(tld_writer *out, const char *kind, const char *name)
{
    tld_chrome_name(out, kind, "__metadata");
    tld_put(out, "\"name\":");
    tld_put_json_text(out, name);
    tld_chrome_close(out);
}

static void describe_process(tld_writer *out, uint32_t pid, const char *kind, const char *name)
{
    tld_put(out, "\n{\"ph\":\"M\",\"pid\":");
    tld_put_number(out, pid);
    finish_metadata(out, kind, name);
}

void tld_chrome_header(tld_writer *out, uint32_t pid, const char *process)
{
    tld_put(out, "{\"displayTimeUnit\":\"ns\",\"traceEvents\":[");
    describe_process(out, pid, "process_name", process);
}

void tld_chrome_process_name(tld_writer *out, uint32_t pid, const char *process)
{
    tld_put_char(out, ',');
    describe_process(out, pid, "process_name", process);
}

void tld_chrome_note(tld_writer *out, uint32_t pid, const char *text)
{
    tld_put_char(out, ',');
    describe_process(out, pid, TLD_CHROME_NOTE, text);
}

void tld_chrome_footer(tld_writer *out)
{
    tld_put(out, "\n]}\n");
}

void tld_chrome_thread_name(tld_writer *out, tld_chrome_track track, const char *name)
{
    open_event(out, 'M', track, 0);
    finish_metadata(out, "thread_name", name);
}

/* Perfetto can read the duration of an X event 1 ns off, so a slice is a B and an E. */
void tld_chrome_begin(tld_writer *out, tld_chrome_track track, uint64_t time, bool is_instant)
{
    open_event(out, is_instant ? 'i' : 'B', track, time);
    if (is_instant)
        tld_put(out, ",\"s\":\"t\"");
}

void tld_chrome_end(tld_writer *out, tld_chrome_track track, uint64_t time)
{
    open_event(out, 'E', track, time);
    tld_put_char(out, '}');
}

void tld_chrome_async(tld_writer *out, tld_chrome_track track, uint64_t time, uint64_t id,
                      bool is_end)
{
    open_event(out, is_end ? 'e' : 'b', track, time);
    tld_put(out, ",\"id\":\"");
    tld_put_number(out, id);
    tld_put_char(out, '"');
}

static void open_counter(tld_writer *out, uint32_t pid, uint64_t time, const char *name,
                         const char *units)
{
    open_event(out, 'C', (tld_chrome_track){.pid = pid}, time);
    tld_chrome_name(out, name, "counter");
    tld_put_json_text(out, units ? units : "value");
    tld_put_char(out, ':');
}

void tld_chrome_counter(tld_writer *out, uint32_t pid, uint64_t time, const char *name,
                        const char *units, uint64_t value)
{
    open_counter(out, pid, time, name, units);
    tld_put_number(out, value);
    tld_chrome_close(out);
}

void tld_chrome_real_counter(tld_writer *out, uint32_t pid, uint64_t time, const char *name,
                             const char *units, double value)
{
    const unsigned figures = 6;
    open_counter(out, pid, time, name, units);
    tld_put_real(out, value, tld_decimals_for(value, figures, figures));
    tld_chrome_close(out);
}
