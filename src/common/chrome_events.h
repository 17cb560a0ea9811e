/*
 * Single events in Chrome's trace format, which Perfetto reads. Times are nanoseconds.
 *
 * An event with a name takes three steps: its opening, tld_chrome_name() with any arguments, and
 * tld_chrome_close(). The text of the middle step can be rendered once and used for many events.
 */
#ifndef TLD_COMMON_CHROME_EVENTS_H
#define TLD_COMMON_CHROME_EVENTS_H

#include "base/writer.h"

/* The name of a metadata event that viewers pass by. Only the tracer writes it. */
#define TLD_CHROME_NOTE "tldecode_note"

/* Viewers keep 32 bits of each, so a 64-bit thread id belongs in the thread's name. */
typedef struct tld_chrome_track {
    uint32_t pid;
    uint32_t tid;
} tld_chrome_track;

/* The header names the process, so that every other event follows a comma. */
void tld_chrome_header(tld_writer *out, uint32_t pid, const char *process);
void tld_chrome_footer(tld_writer *out);

/* Whole events. */
void tld_chrome_process_name(tld_writer *out, uint32_t pid, const char *process);
void tld_chrome_note(tld_writer *out, uint32_t pid, const char *text);
void tld_chrome_thread_name(tld_writer *out, tld_chrome_track track, const char *name);
void tld_chrome_end(tld_writer *out, tld_chrome_track track, uint64_t time);
void tld_chrome_counter(tld_writer *out, uint32_t pid, uint64_t time, const char *name,
                        const char *units, uint64_t value);
/* For a finite value. */
void tld_chrome_real_counter(tld_writer *out, uint32_t pid, uint64_t time, const char *name,
                             const char *units, double value);

/* The opening of a slice's begin, or of an instant. */
void tld_chrome_begin(tld_writer *out, tld_chrome_track track, uint64_t time, bool is_instant);
/* The opening of either end of an async slice. The two share an id, a name and a category. */
void tld_chrome_async(tld_writer *out, tld_chrome_track track, uint64_t time, uint64_t id,
                      bool is_end);

/* Leaves the arguments open, for the caller to write the members of a JSON object. */
void tld_chrome_name(tld_writer *out, const char *name, const char *category);
void tld_chrome_close(tld_writer *out);

#endif
