/*
 * Tells from what one read brings whether the application's socket had been full. Arm NN writes a
 * packet at a time and drops what does not fit, and a loss at the end leaves no trace in the
 * stream.
 *
 * A count of bytes would not tell: Linux charges the sender for the buffer that holds each write,
 * so that 2 KB of the smallest packets fill a socket, and so do 180 KB of the largest.
 */
#ifndef TLD_RECORD_BACKLOG_H
#define TLD_RECORD_BACKLOG_H

#include <tldecode/parser.h>

#include "common/clock.h"

#define LARGEST_PACKET 4096 /* that Arm NN writes */
#define SHORTEST_STALL (250 * TLD_MILLISECOND)
#define URGENT_NICENESS (-10) /* for whoever reads the socket */

/* What this kernel charges for a write, found by trying each size once on a socket of our own. */
struct write_costs {
    int ends[2];
    uint32_t capacity; /* a write is refused once the charges have reached this */
    uint32_t charges[LARGEST_PACKET + 1];
};

/* False with errno. */
bool write_costs_open(struct write_costs *costs);
void write_costs_close(struct write_costs *costs);

/* The packets read since the socket was last empty. Starts with `costs` set, and the rest zero. */
struct backlog {
    struct write_costs *costs;
    uint64_t charged;
    uint64_t before_last; /* `charged`, less the latest packet */
    bool was_full;
};

enum fullness {
    HAD_ROOM,
    FULL_BRIEFLY,
    FULL_IN_STALL /* while the recorder stood still */
};

tld_status backlog_attach(struct backlog *backlog, tld_parser *parser);

/* Says that the packets so far were in the socket together, and no others. */
void backlog_mark(struct backlog *backlog);

/* The socket is empty again, having gone unread for `unread_ns`. Says how full it had been. */
enum fullness backlog_clear(struct backlog *backlog, uint64_t unread_ns);

#endif
