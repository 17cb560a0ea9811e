/*
 * Puts a stream, as it is being recorded, through what `check` does to a file. The checks have a
 * thread of their own: they can pause for milliseconds, in which an application fills its socket.
 */
#ifndef TLD_RECORD_INSPECTION_H
#define TLD_RECORD_INSPECTION_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "record/notice.h"

/* How many bytes can wait for the checks, which get only the time that the machine has to spare. */
#define INSPECTION_LIMIT (6 << 20)

struct inspection;

struct inspected {
    bool complete;       /* all of the stream was checked */
    bool damaged;        /* part of it is missing or unreadable */
    uint64_t inferences; /* finished ones, in what was checked */
    size_t problems;     /* errors and warnings */
};

/* It gives up once about `limit` bytes wait. Returns NULL for want of memory or a thread. */
struct inspection *inspection_new(uint64_t limit);

/* `ends_packet` says that the checks could stop after these bytes. */
void inspection_feed(struct inspection *inspection, const uint8_t *bytes, size_t size,
                     bool ends_packet);

/* Whether it still takes in what it is fed. */
bool inspection_is_open(const struct inspection *inspection);

/* Ends the stream. */
void inspection_close(struct inspection *inspection);

/* Once it is closed: whether the next two can do without waiting. */
bool inspection_is_done(const struct inspection *inspection);

/* Closes it, and gives notice of each problem as one of the file `name`. */
struct inspected inspection_report(struct inspection *inspection, const char *name,
                                   const struct notice_sink *notices);
void inspection_free(struct inspection *inspection);

#endif
