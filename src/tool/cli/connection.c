#include "cli/connection.h"

#include "cli/diagnostics.h"

struct connection {
    struct stream *streams[2]; /* by direction; the recorder's is NULL if it is not wanted */
};

static tld_status take_problem(void *user, const tld_problem *problem)
{
    const struct stream *stream = user;
    capture_report(stream->capture, stream, problem);
    return TLD_OK;
}

static bool is_wanted(const struct stream *stream)
{
    return stream->capture->wanted == 0 || stream->capture->wanted == stream->number;
}

static tld_status attach(struct stream *stream)
{
    struct capture *capture = stream->capture;
    TLD_TRY(stream_describe(stream));
    if (!is_wanted(stream))
        return TLD_OK;
    if (!stream->from_recorder)
        must_succeed(TLD_APPEND(capture->streams, stream));
    TLD_TRY(tld_parser_on_problem(stream->parser, take_problem, stream));
    return capture->attach(capture->user, stream);
}

static struct stream *new_stream(struct capture *capture, const char *peers, tld_parser *parser,
                                 bool from_recorder)
{
    struct stream *stream = must_have(tld_arena_alloc(&capture->storage, 1, sizeof *stream));
    if (!from_recorder)
        must_succeed(TLD_APPEND(capture->found, stream));
    *stream =
        (struct stream){capture, (unsigned)capture->found.count, peers, from_recorder, parser};
    return stream;
}

static tld_status take_next_stream(void *user, const tld_stream_info *info)
{
    struct stream **stream = &((struct connection *)user)->streams[FROM_APPLICATION];
    tld_parser *parser = (*stream)->parser;
    (void)info;
    tld_parser_clear(parser);
    (*stream)->parser = NULL;
    *stream = new_stream((*stream)->capture, (*stream)->peers, parser, false);
    return attach(*stream);
}

static tld_status open_connection(void *user, const char *peers, void **opened)
{
    struct capture *capture = user;
    struct connection *connection =
        must_have(tld_arena_alloc(&capture->storage, 1, sizeof *connection));
    must_succeed(TLD_APPEND(capture->connections, connection));
    peers = tld_arena_string(&capture->storage, peers);
    *opened = connection;

    struct stream *stream = new_stream(capture, peers, must_have(tld_parser_new()), false);
    connection->streams[FROM_APPLICATION] = stream;
    TLD_TRY(tld_parser_on_next_stream(stream->parser, take_next_stream, connection));
    TLD_TRY(attach(stream));
    if (!peers || !capture->both_directions || !is_wanted(stream))
        return TLD_OK;
    connection->streams[FROM_RECORDER] =
        new_stream(capture, peers, must_have(tld_parser_new()), true);
    return attach(connection->streams[FROM_RECORDER]);
}

/* One connection that is unreadable or past a limit, and has said so, does not end the others. */
static tld_status contained(const struct stream *stream, tld_status status)
{
    const bool local = status == TLD_E_FORMAT || status == TLD_E_LIMIT;
    return stream->peers && local ? TLD_OK : status;
}

static tld_status take_data(void *user, enum direction direction, const uint8_t *bytes, size_t size)
{
    const struct stream *stream = ((struct connection *)user)->streams[direction];
    return stream ? contained(stream, tld_parser_feed(stream->parser, bytes, size)) : TLD_OK;
}

static tld_status take_loss(void *user, enum direction direction, uint64_t size, const char *cause)
{
    const struct stream *stream = ((struct connection *)user)->streams[direction];
    return stream ? contained(stream, tld_parser_skip(stream->parser, size, cause)) : TLD_OK;
}

static void release(struct connection *connection)
{
    for (size_t i = 0; i < TLD_COUNT(connection->streams); i++) {
        struct stream *stream = connection->streams[i];
        if (stream && stream->parser) {
            stream->info = *tld_parser_stream(stream->parser);
            tld_parser_free(stream->parser);
            stream->parser = NULL;
        }
    }
}

static tld_status close_connection(void *user)
{
    struct connection *connection = user;
    for (size_t i = 0; i < TLD_COUNT(connection->streams); i++) {
        const struct stream *stream = connection->streams[i];
        if (stream)
            TLD_TRY(contained(stream, tld_parser_finish(stream->parser)));
    }
    release(connection);
    return TLD_OK;
}

struct receiver connection_receiver(struct capture *capture)
{
    return (struct receiver){open_connection, take_data, take_loss, close_connection, capture};
}

void connections_release(struct capture *capture)
{
    for (size_t i = 0; i < capture->connections.count; i++)
        release(capture->connections.at[i]);
}
