/* Records the calling thread's events for the collector with that id, unless it has closed. */
#ifndef TLD_TRACE_THREAD_BUFFER_H
#define TLD_TRACE_THREAD_BUFFER_H

#include <tldecode/trace.h>

/* Returns the depth of the region that it began, or 0. */
uint32_t tld_buffer_begin(unsigned id, const char *label);

/* Ends the region at that depth, with any inside it. */
void tld_buffer_end_at(unsigned id, uint32_t depth);

void tld_buffer_event(unsigned id, tld_edge edge, const char *label);
void tld_buffer_duration(unsigned id, tld_edge edge, const char *label);

/* In the child of a fork: forgets the events, which the parent writes. */
void tld_buffers_disown(void);

#endif
