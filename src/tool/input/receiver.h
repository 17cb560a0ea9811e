/* Where an input's bare streams go. A function that does not return TLD_OK ends the reading. */
#ifndef TLD_INPUT_RECEIVER_H
#define TLD_INPUT_RECEIVER_H

#include <stddef.h>

#include "base/error.h"

enum direction {
    FROM_APPLICATION,
    FROM_RECORDER
};

/* Which TCP connections of a pcap to search. */
struct traffic_filter {
    uint16_t port;          /* at either end; 0 for any */
    const char *expression; /* in libpcap's filter language, or NULL */
};

struct receiver {
    /*
     * A connection that carries the protocol; `peers` is like "10.0.0.2:4711 > 10.0.0.1:8080", the
     * application first. They are NULL for anything but TCP, such as a plain file.
     */
    tld_status (*open)(void *user, const char *peers, void **connection);
    tld_status (*data)(void *connection, enum direction direction, const uint8_t *bytes,
                       size_t size);
    /* `size` bytes, or an unknown number if it is 0, are missing here. `cause` is a phrase. */
    tld_status (*lost)(void *connection, enum direction direction, uint64_t size,
                       const char *cause);
    /* Not called once the reading has failed: the receiver owns its connections throughout. */
    tld_status (*close)(void *connection);
    void *user;
    tld_problem_sink problems; /* those of the container, which have no offset in any stream */
    struct traffic_filter filter;
    const char *folder; /* the capture's, if it is one; the source is then its data file */
    /*
     * One packet of counters that the container kept apart from the stream, after the last `data`.
     * NULL if counters are not wanted.
     */
    tld_status (*add_counters)(void *connection, const uint8_t *packet, size_t size);
};

#endif
