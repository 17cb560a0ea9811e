/* The traced thread's side. Each function names its collector by serial, and may find it gone. */
#ifndef TLD_TRACE_LANE_H
#define TLD_TRACE_LANE_H

#include <tldecode/trace.h>

/* Returns the depth of the region that it began, or 0. */
uint32_t tld_lane_begin(unsigned serial, const char *label);

/* Ends the region at that depth, with any inside it. */
void tld_lane_end_at(unsigned serial, uint32_t depth);

void tld_lane_event(unsigned serial, tld_edge edge, const char *label);
void tld_lane_duration(unsigned serial, tld_edge edge, const char *label);

/* A writer's own events are ignored: waiting for room in its own queue, it would wait for ever. */
void tld_lane_mute_thread(void);

/* In the child of a fork, with the lock held: what the lanes hold is the parent's to write. */
void tld_lanes_disown(void);

#endif
