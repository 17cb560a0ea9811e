#include "input/pcap/connections.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/map.h"
#include "input/pcap/table.h"

enum {
    /* Past these the oldest connection is evicted, so unrelated traffic takes bounded memory. */
    MOST_TRACKED = 4096, /* undecided connections, and as many ignored ones */
    MOST_UNDECIDED_BYTES = 8 << 20,
    /* Bytes to hold behind a gap that is acknowledged or snapped, before calling it lost. */
    GAP_WAIT_BYTES = 16 << 20,
    SNAPPED_WAIT_SECONDS = 2, /* if it is both, so that a live capture is not held up */
    /* With no SYN the first segment is unknown. Bytes to hold while they come out of order... */
    UNORDERED_WAIT_BYTES = 48 << 20,
    /* ...and the shorter wait while they come in order, so that a live capture is not delayed. */
    ORDERED_WAIT_BYTES = 1 << 20,
    ORDERED_WAIT_SEGMENTS = 32,
    ORDERED_WAIT_SECONDS = 2,
    NEARBY = 1 << 20 /* sequence numbers further apart than this are of two connections */
};

static tld_status pass_on(void *user, struct stretch stretch)
{
    const struct side *side = user;
    struct connection *connection = side->connection;
    if (connection->state == UNDECIDED)
        return backlog_add(&connection->backlog, index_of(side), stretch);
    const struct receiver *receiver = connection->table->receiver;
    const enum direction direction =
        side == connection->application ? FROM_APPLICATION : FROM_RECORDER;
    if (stretch.cause)
        return receiver->lost(connection->handle, direction, stretch.size, stretch.cause);
    return receiver->data(connection->handle, direction, stretch.bytes, (size_t)stretch.size);
}

static tld_status close_connection(struct connection *connection)
{
    TLD_TRY(reassembly_finish(&connection->sides[0].stream));
    TLD_TRY(reassembly_finish(&connection->sides[1].stream));
    connection_ignore(connection);
    return connection->table->receiver->close(connection->handle);
}

static bool has_ended(const struct side *side)
{
    return side->reset || reassembly_is_complete(&side->stream);
}

/* It has ended, or would have but for a snap length. */
static bool is_ending(const struct side *side)
{
    return has_ended(side) || (side->stream.end && reassembly_gap_is_snapped(&side->stream));
}

/* At the limit, closes the oldest half-closed connection, or refuses the input if there is none. */
static tld_status make_room_to_open(struct connections *table)
{
    if (table->queues[OPEN].count < MOST_OPEN_CONNECTIONS)
        return TLD_OK;
    for (struct connection *open = table->queues[OPEN].oldest; open; open = open->newer)
        if (is_ending(open->application) || peer_of(open->application)->reset)
            return close_connection(open);
    return refuse_input(&table->receiver->problems, TLD_RULE_LIMIT,
                        "has more open connections than the limit of %d; pick some with --filter",
                        MOST_OPEN_CONNECTIONS);
}

static tld_status open_connection(struct connection *connection, const struct side *application)
{
    const struct receiver *receiver = connection->table->receiver;
    char from[ENDPOINT_TEXT], to[ENDPOINT_TEXT], peers[sizeof from + sizeof " > " + sizeof to];
    endpoint_format(&application->endpoint, from);
    endpoint_format(&peer_of(application)->endpoint, to);
    (void)snprintf(peers, sizeof peers, "%s > %s", from, to);

    TLD_TRY(make_room_to_open(connection->table));
    TLD_TRY(receiver->open(receiver->user, peers, &connection->handle));
    connection->table->any_opened = true;
    connection->application = application;
    connection_move(connection, OPEN);
    const struct reassembly_sink sinks[2] = {connection->sides[0].stream.sink,
                                             connection->sides[1].stream.sink};
    TLD_TRY(backlog_replay(&connection->backlog, sinks));
    backlog_free(&connection->backlog);
    connection_update_cost(connection);
    return TLD_OK;
}

/* Opens the connection if `side` proves to be an application. */
static tld_status probe(struct side *side, struct reassembly *waiting)
{
    struct connection *connection = side->connection;
    bool is_application;
    side->probed = connection->backlog.sent[index_of(side)];
    TLD_TRY(backlog_probe(&connection->backlog, index_of(side), waiting, &is_application));
    return is_application ? open_connection(connection, side) : TLD_OK;
}

/* Opens or ignores an undecided connection now, going by its out-of-order segments too. */
static tld_status classify(struct connection *connection)
{
    for (int i = 0; i < 2 && connection->state == UNDECIDED; i++)
        TLD_TRY(probe(&connection->sides[i], &connection->sides[i].stream));
    if (connection->state == UNDECIDED)
        connection_ignore(connection);
    return TLD_OK;
}

static tld_status finish_connection(struct connection *connection)
{
    if (connection->state == UNDECIDED)
        TLD_TRY(classify(connection));
    return connection->state == OPEN ? close_connection(connection) : TLD_OK;
}

/* Each probe parses from the start, so probing only when the data has doubled keeps it linear. */
static tld_status probe_if_due(struct side *side)
{
    struct connection *connection = side->connection;
    if (connection->backlog.cost >= PROBE_LIMIT)
        return classify(connection);
    return connection->backlog.sent[index_of(side)] > 2 * side->probed ? probe(side, NULL) : TLD_OK;
}

static bool has_waited_enough(const struct side *side, uint64_t second)
{
    const struct reassembly *stream = &side->stream;
    if (reassembly_gap_is_snapped(stream))
        return stream->held_bytes > GAP_WAIT_BYTES ||
               (reassembly_gap_is_final(stream) &&
                second > side->flowing_second + SNAPPED_WAIT_SECONDS);
    if (stream->first)
        return stream->held_bytes > GAP_WAIT_BYTES && reassembly_gap_is_final(stream);
    if (stream->disordered)
        return stream->held_bytes > UNORDERED_WAIT_BYTES;
    return stream->held_bytes > ORDERED_WAIT_BYTES ||
           (stream->held.count >= ORDERED_WAIT_SEGMENTS &&
            second > side->connection->first_second + ORDERED_WAIT_SECONDS);
}

/* As in RFC 5961, a reset counts only at the next number that the peer expects. */
static bool is_true_reset(const struct reassembly *stream, uint32_t sequence)
{
    if (reassembly_gap_is_snapped(stream))
        return sequence == (uint32_t)stream->furthest;
    return stream->first && !stream->held.count && sequence == (uint32_t)stream->next;
}

static tld_status reassemble(struct side *sender, const struct frame *frame, uint64_t second)
{
    if (frame->rst) {
        sender->reset |= is_true_reset(&sender->stream, frame->segment.sequence);
        return TLD_OK; /* its payload is no part of the stream */
    }
    if (!sender->stream.held.count && !reassembly_gap_is_snapped(&sender->stream))
        sender->flowing_second = second;
    if (frame->ack)
        reassembly_acknowledge(&peer_of(sender)->stream, frame->acknowledgement);
    TLD_TRY(reassembly_add(&sender->stream, &frame->segment));
    while (has_waited_enough(sender, second))
        TLD_TRY(reassembly_skip(&sender->stream));
    return TLD_OK;
}

/* An application's bytes can still be on their way when the recorder resets. */
static bool is_over(const struct connection *connection)
{
    return (has_ended(&connection->sides[0]) && has_ended(&connection->sides[1])) ||
           (connection->application && connection->application->reset);
}

static tld_status advance(struct side *sender, const struct frame *frame, uint64_t second)
{
    struct connection *connection = sender->connection;
    if (connection->state == IGNORED) {
        connection_move(connection,
                        IGNORED); /* to the back, since the least recently used go first */
        return TLD_OK;
    }
    TLD_TRY(reassemble(sender, frame, second));
    connection_update_cost(connection);
    if (connection->state == UNDECIDED)
        TLD_TRY(probe_if_due(sender));
    return is_over(connection) ? finish_connection(connection) : TLD_OK;
}

static bool has_payload(const struct segment *segment)
{
    return segment->size > 0 || segment->snapped > 0;
}

static bool is_from_former_connection(const struct side *sender, const struct segment *segment)
{
    return segment->sequence - sender->former.first < sender->former.size &&
           reassembly_distance(&sender->stream, segment->sequence) > NEARBY;
}

static bool is_from_later_connection(const struct side *sender, const struct segment *segment)
{
    if (segment->syn)
        return !reassembly_owns_syn(&sender->stream, segment->sequence);
    if (!is_ending(sender) || !has_payload(segment))
        return false;
    /* This connection's own late segments are near its other numbers, and never past its FIN. */
    const struct reassembly *stream = &sender->stream;
    const bool past_fin = stream->end && (int32_t)(segment->sequence - (uint32_t)stream->end) > 0;
    return past_fin || reassembly_distance(stream, segment->sequence) > NEARBY;
}

/* From the SYN to just past the FIN. */
static struct range range_of(const struct reassembly *stream)
{
    const uint64_t size = stream->first ? stream->next - stream->first + 3 : 0;
    return (struct range){(uint32_t)stream->first - 1, (uint32_t)TLD_MIN(size, INT32_MAX)};
}

/* Adds the connection that `frame` starts, in place of any `former` one, and gives it the frame. */
static tld_status start(struct connections *table, struct connection *former,
                        const struct frame *frame, uint64_t second)
{
    struct range ranges[2] = {{0}};
    if (former) {
        TLD_TRY(finish_connection(former));
        const struct side *sender = sender_of(former, frame);
        ranges[0] = range_of(&sender->stream);
        ranges[1] = range_of(&peer_of(sender)->stream);
        connection_forget(former);
    }
    struct connection *connection = malloc(sizeof *connection);
    if (!connection)
        return TLD_E_MEMORY;
    *connection = (struct connection){.table = table, .first_second = second};
    for (int i = 0; i < 2; i++)
        connection->sides[i] = (struct side){
            .endpoint = i ? frame->to : frame->from,
            .stream.sink = {pass_on, &connection->sides[i]},
            .connection = connection,
            .former = ranges[i],
        };
    connection_insert(connection);
    return advance(&connection->sides[0], frame, second);
}

static tld_status route(struct connections *table, const struct frame *frame, uint64_t second)
{
    struct connection *connection = connection_find(table, frame);
    if (!connection)
        return start(table, NULL, frame, second);
    struct side *sender = sender_of(connection, frame);
    if (is_from_former_connection(sender, &frame->segment))
        return TLD_OK;
    if (is_from_later_connection(sender, &frame->segment))
        return start(table, connection, frame, second);
    return advance(sender, frame, second);
}

/* Snapped bytes are seldom sent again, so waiting for them must never cost the whole input. */
static tld_status give_up_snapped_bytes(struct connections *table)
{
    for (struct connection *open = table->queues[OPEN].oldest; open; open = open->newer) {
        for (int i = 0; i < 2; i++)
            while (reassembly_gap_is_snapped(&open->sides[i].stream))
                TLD_TRY(reassembly_skip(&open->sides[i].stream));
        connection_update_cost(open);
    }
    return TLD_OK;
}

static tld_status keep_within_limits(struct connections *table)
{
    const struct queue *undecided = &table->queues[UNDECIDED];
    while (undecided->count > MOST_TRACKED || undecided->cost > MOST_UNDECIDED_BYTES) {
        struct connection *oldest = undecided->oldest;
        TLD_TRY(classify(oldest));
        /* It may only have been idle, so forget it, and probe afresh if it sends more. */
        if (oldest->state == IGNORED)
            connection_forget(oldest);
    }
    while (table->queues[IGNORED].count > MOST_TRACKED)
        connection_forget(table->queues[IGNORED].oldest);
    if (table->queues[OPEN].cost > MOST_OUT_OF_ORDER)
        TLD_TRY(give_up_snapped_bytes(table));
    if (table->queues[OPEN].cost <= MOST_OUT_OF_ORDER)
        return TLD_OK;
    return refuse_input(&table->receiver->problems, TLD_RULE_LIMIT,
                        "has more out-of-order TCP data than the limit of %d MiB",
                        MOST_OUT_OF_ORDER >> 20);
}

struct connections *connections_new(const struct receiver *receiver)
{
    struct connections *table = calloc(1, sizeof *table);
    if (table) {
        table->receiver = receiver;
        table->seed = tld_fresh_seed(table);
    }
    return table;
}

tld_status connections_add(struct connections *table, const struct frame *frame, uint64_t second)
{
    TLD_TRY(route(table, frame, second));
    return keep_within_limits(table);
}

tld_status connections_finish(struct connections *table)
{
    while (table->queues[OPEN].oldest)
        TLD_TRY(close_connection(table->queues[OPEN].oldest));
    while (table->queues[UNDECIDED].oldest)
        TLD_TRY(finish_connection(table->queues[UNDECIDED].oldest));
    return TLD_OK;
}

bool connections_found_any(const struct connections *table)
{
    return table->any_opened;
}

void connections_free(struct connections *table)
{
    for (int state = 0; table && state < STATES; state++)
        while (table->queues[state].oldest)
            connection_forget(table->queues[state].oldest);
    free(table);
}
