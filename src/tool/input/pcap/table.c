#include "input/pcap/table.h"

#include <stdlib.h>
#include <string.h>

#include "base/map.h"

static uint64_t hash_endpoint(uint64_t seed, const struct endpoint *endpoint)
{
    uint64_t words[2];
    memcpy(words, endpoint->address, sizeof words);
    return tld_mix(tld_mix(tld_mix(seed ^ words[0]) ^ words[1]) ^ endpoint->port);
}

static bool is_at(const struct side *side, const struct endpoint *endpoint)
{
    return memcmp(&side->endpoint, endpoint, sizeof *endpoint) == 0;
}

/* The link in the hash chain to the connection between two endpoints, or to NULL. */
static struct connection **find(struct connections *table, const struct endpoint *a,
                                const struct endpoint *b)
{
    const uint64_t hash = hash_endpoint(table->seed, a) + hash_endpoint(table->seed, b);
    struct connection **link = &table->buckets[hash % BUCKETS];
    for (; *link; link = &(*link)->same_bucket) {
        const struct side *sides = (*link)->sides;
        if ((is_at(&sides[0], a) && is_at(&sides[1], b)) ||
            (is_at(&sides[0], b) && is_at(&sides[1], a)))
            break;
    }
    return link;
}

struct connection *connection_find(struct connections *table, const struct frame *frame)
{
    return *find(table, &frame->from, &frame->to);
}

struct side *sender_of(struct connection *connection, const struct frame *frame)
{
    return &connection->sides[is_at(&connection->sides[0], &frame->from) ? 0 : 1];
}

void connection_update_cost(struct connection *connection)
{
    struct queue *queue = &connection->table->queues[connection->state];
    queue->cost -= connection->cost;
    connection->cost = connection->backlog.cost + connection->sides[0].stream.held_bytes +
                       connection->sides[1].stream.held_bytes;
    queue->cost += connection->cost;
}

static void enqueue(struct connection *connection, enum state state)
{
    struct queue *queue = &connection->table->queues[state];
    connection->state = state;
    connection->older = queue->newest;
    connection->newer = NULL;
    *(queue->newest ? &queue->newest->newer : &queue->oldest) = connection;
    queue->newest = connection;
    queue->count++;
    queue->cost += connection->cost;
}

static void dequeue(struct connection *connection)
{
    struct queue *queue = &connection->table->queues[connection->state];
    *(connection->older ? &connection->older->newer : &queue->oldest) = connection->newer;
    *(connection->newer ? &connection->newer->older : &queue->newest) = connection->older;
    queue->count--;
    queue->cost -= connection->cost;
}

void connection_insert(struct connection *connection)
{
    const struct side *sides = connection->sides;
    *find(connection->table, &sides[0].endpoint, &sides[1].endpoint) = connection;
    enqueue(connection, UNDECIDED);
}

void connection_move(struct connection *connection, enum state state)
{
    dequeue(connection);
    enqueue(connection, state);
    connection_update_cost(connection);
}

static void drop_bytes(struct connection *connection)
{
    backlog_free(&connection->backlog);
    reassembly_free(&connection->sides[0].stream);
    reassembly_free(&connection->sides[1].stream);
}

void connection_ignore(struct connection *connection)
{
    drop_bytes(connection);
    connection_move(connection, IGNORED);
}

void connection_forget(struct connection *connection)
{
    const struct side *sides = connection->sides;
    *find(connection->table, &sides[0].endpoint, &sides[1].endpoint) = connection->same_bucket;
    dequeue(connection);
    drop_bytes(connection);
    free(connection);
}
