/* The TCP connections that are being followed: by their endpoints, and by age within each state. */
#ifndef TLD_INPUT_PCAP_TABLE_H
#define TLD_INPUT_PCAP_TABLE_H

#include "input/pcap/frame.h"
#include "input/pcap/probe.h"
#include "input/receiver.h"

enum {
    BUCKETS = 1 << 14
};

enum state {
    UNDECIDED, /* not yet known to carry the protocol */
    OPEN,      /* the receiver has it */
    IGNORED,   /* unrelated or closed: kept so that its segments start nothing new */
    STATES
};

/* The sequence numbers of an earlier connection between the same endpoints. */
struct range {
    uint32_t first, size;
};

struct side {
    struct endpoint endpoint;
    struct reassembly stream; /* what it sends */
    struct connection *connection;
    struct range former;
    size_t probed;           /* how much it had sent when it was last probed */
    uint64_t flowing_second; /* when a segment last came with none missing before it */
    bool reset;
};

struct connection {
    struct connections *table;
    struct connection *same_bucket, *older, *newer;
    enum state state;
    size_t cost; /* the bytes that it holds, as last added to its queue's cost */
    uint64_t first_second;
    struct side sides[2];
    struct backlog backlog;         /* while undecided */
    const struct side *application; /* once open */
    void *handle;                   /* the receiver's */
};

struct queue {
    struct connection *oldest, *newest;
    size_t count;
    size_t cost; /* the bytes that its connections hold */
};

struct connections {
    const struct receiver *receiver;
    uint64_t seed; /* unpredictable, so that no input can choose endpoints that collide */
    bool any_opened;
    struct queue queues[STATES];
    struct connection *buckets[BUCKETS];
};

static inline int index_of(const struct side *side)
{
    return (int)(side - side->connection->sides);
}

static inline struct side *peer_of(const struct side *side)
{
    return &side->connection->sides[!index_of(side)];
}

struct side *sender_of(struct connection *connection, const struct frame *frame);

/* The connection that `frame` belongs to, in either direction; or NULL. */
struct connection *connection_find(struct connections *table, const struct frame *frame);

/* Puts a new connection, which has its `table` and endpoints, among the undecided. */
void connection_insert(struct connection *connection);

/* Brings its cost, and its queue's, up to date with the bytes that it holds. */
void connection_update_cost(struct connection *connection);

/* Makes it the newest of a state. */
void connection_move(struct connection *connection, enum state state);

/* Drops its bytes, and makes it the newest of the ignored. */
void connection_ignore(struct connection *connection);

/* Takes it out of the table, and frees it. */
void connection_forget(struct connection *connection);

#endif
