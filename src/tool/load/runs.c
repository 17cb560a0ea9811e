#include "load/runs.h"

#include <stdlib.h>

#include "check/audit.h"
#include "check/findings.h"
#include "follow/trail.h"
#include "profile/store.h"

struct connection {
    struct run *runs[2]; /* by direction; the recorder's is NULL if it is not wanted */
};

static tld_status take_problem(void *user, const tld_problem *problem)
{
    struct run *run = user;
    return problem_log_add(&run->capture->problems, &run->stream, problem);
}

tld_problem_sink run_problem_sink(struct run *run)
{
    return (tld_problem_sink){take_problem, run};
}

static tld_status log_profile_problems(struct run *run)
{
    const tld_problem_sink sink = run_problem_sink(run);
    const tld_problem *problem;
    for (size_t i = 0; (problem = tld_profile_problem(run->profile, i)); i++)
        TLD_TRY(take_problem(run, problem));
    for (size_t i = 0; (problem = tld_profile_advice(run->profile, i)); i++)
        TLD_TRY(take_problem(run, problem));
    TLD_TRY(report_unacknowledged(&run->stream, &sink));
    /* An importer knows better why its profile is empty. */
    if (run->capture->reader && run->capture->reader->import &&
        run->capture->problems.counts[TLD_RULE_NO_SPANS] > 0)
        return TLD_OK;
    return report_if_empty(run->profile, &run->stream, &sink);
}

/* Describes the stream as the application sent it. */
static void set_info(struct run *run, const tld_stream_info *info)
{
    run->stream.info = *info;
    run->stream.info.bytes -= TLD_MIN(run->added.bytes, info->bytes);
    run->stream.info.packets -= TLD_MIN(run->added.packets, info->packets);
}

/* Also the callback for the end of a stream. */
static tld_status complete(void *user, const tld_stream_info *info)
{
    struct run *run = user;
    const struct request *request = run->capture->request;
    if (info)
        set_info(run, info);
    run->ended = true;
    if (run->trail)
        TLD_TRY(trail_finish(run->trail, run->model));
    if (run->profile) {
        TLD_TRY(tld_finish_amended(run->profile, request->skip, request->amend, request->user));
        TLD_TRY(log_profile_problems(run));
    }
    if (!request->take_run)
        return TLD_OK;
    const tld_status status = request->take_run(request->user, run);
    tld_profile_free(run->profile);
    audit_free(run->audit);
    run->profile = NULL;
    run->audit = NULL;
    return status;
}

static tld_status attach_profile(struct run *run, unsigned needs, tld_parser *parser)
{
    if (!(run->profile = tld_profile_new()))
        return TLD_E_MEMORY;
    run->profile->keeps = needs & NEED_SPANS ? TLD_KEEP_SPANS : TLD_KEEP_DURATIONS;
    TLD_TRY(tld_profile_attach(run->profile, parser));
    run->audit = audit_new(run_problem_sink(run), run->profile);
    return run->audit ? audit_attach(run->audit, parser) : TLD_E_MEMORY;
}

static tld_status attach_needs(struct run *run, unsigned needs, tld_parser *parser)
{
    const char *guid = run->capture->request->guid;
    if (guid) {
        needs |= TRAIL_RECORDS;
        TLD_TRY((run->trail = trail_new(guid)) ? trail_attach(run->trail, parser) : TLD_E_MEMORY);
    }
    if (needs & TLD_RECORD_ALL)
        TLD_TRY((run->model = tld_model_new())
                    ? tld_model_attach(run->model, parser, needs & TLD_RECORD_ALL)
                    : TLD_E_MEMORY);
    if (needs & NEED_NAMES)
        TLD_TRY((run->names = tld_names_new()) ? tld_names_attach(run->names, parser)
                                               : TLD_E_MEMORY);
    if (needs & NEED_PROFILE)
        TLD_TRY(attach_profile(run, needs, parser));
    return tld_parser_on_end(parser, complete, run);
}

static bool is_wanted(const struct run *run)
{
    const struct request *request = run->capture->request;
    return request->stream ? request->stream == run->stream.number
                           : request->all_streams || run->stream.number == 1;
}

static tld_status attach(struct run *run)
{
    struct capture *capture = run->capture;
    const struct request *request = capture->request;
    TLD_TRY(stream_describe(&run->stream, &capture->storage));
    if (!is_wanted(run))
        return TLD_OK;
    TLD_TRY(tld_parser_on_problem(run->stream.parser, take_problem, run));
    if (!run->stream.from_recorder)
        TLD_TRY(TLD_APPEND(capture->runs, run)
                    ? attach_needs(run, request->needs, run->stream.parser)
                    : TLD_E_MEMORY);
    return request->attach ? request->attach(request->user, run) : TLD_OK;
}

/* Puts a run of `stream` in `*place`, which from then on owns the stream's parser. */
static tld_status start_run(struct capture *capture, struct run **place, struct stream stream)
{
    struct run *run = tld_arena_alloc(&capture->storage, 1, sizeof *run);
    if (!run || (!stream.from_recorder && !TLD_APPEND(capture->streams, run)))
        return TLD_E_MEMORY;
    if (*place)
        (*place)->stream.parser = NULL;
    stream.number = (unsigned)capture->streams.count;
    stream.parser = stream.parser ? stream.parser : tld_parser_new();
    *run = (struct run){capture, stream};
    *place = run;
    return stream.parser ? attach(run) : TLD_E_MEMORY;
}

static tld_status take_next_stream(void *user, const tld_stream_info *info)
{
    struct run **place = &((struct connection *)user)->runs[FROM_APPLICATION];
    const struct stream *last = &(*place)->stream;
    (void)info;
    tld_parser_clear(last->parser);
    return start_run((*place)->capture, place,
                     (struct stream){.peers = last->peers, .parser = last->parser});
}

static tld_status open_connection(void *user, const char *peers, void **opened)
{
    struct capture *capture = user;
    struct connection *connection = tld_arena_alloc(&capture->storage, 1, sizeof *connection);
    peers = tld_arena_string(&capture->storage, peers);
    if (capture->storage.failed || !TLD_APPEND(capture->connections, connection))
        return TLD_E_MEMORY;
    *opened = connection;

    struct run **application = &connection->runs[FROM_APPLICATION];
    TLD_TRY(start_run(capture, application, (struct stream){.peers = peers}));
    TLD_TRY(tld_parser_on_next_stream((*application)->stream.parser, take_next_stream, connection));
    if (!peers || !(capture->request->needs & NEED_RECORDER_SIDE) || !is_wanted(*application))
        return TLD_OK;
    return start_run(capture, &connection->runs[FROM_RECORDER],
                     (struct stream){.peers = peers, .from_recorder = true});
}

/* A connection that is unreadable or past a limit does not end the others. */
static tld_status contained(const struct run *run, tld_status status)
{
    const bool local = status == TLD_E_FORMAT || status == TLD_E_LIMIT;
    const bool is_one_of_many =
        run->stream.peers || (status == TLD_E_LIMIT && run->capture->connections.count > 1);
    return is_one_of_many && local ? TLD_OK : status;
}

static tld_status take_data(void *user, enum direction direction, const uint8_t *bytes, size_t size)
{
    const struct run *run = ((struct connection *)user)->runs[direction];
    return run ? contained(run, tld_parser_feed(run->stream.parser, bytes, size)) : TLD_OK;
}

static tld_status take_counters(void *user, const uint8_t *packet, size_t size)
{
    struct run *run = ((struct connection *)user)->runs[FROM_APPLICATION];
    if (!is_wanted(run))
        return TLD_OK;
    const tld_status status = tld_parser_feed(run->stream.parser, packet, size);
    if (status == TLD_OK) {
        run->added.bytes += size;
        run->added.packets++;
    }
    return contained(run, status);
}

static tld_status take_loss(void *user, enum direction direction, uint64_t size, const char *cause)
{
    const struct run *run = ((struct connection *)user)->runs[direction];
    return run ? contained(run, tld_parser_skip(run->stream.parser, size, cause)) : TLD_OK;
}

static void free_parsers(struct connection *connection)
{
    for (size_t i = 0; i < TLD_COUNT(connection->runs); i++) {
        struct stream *stream = connection->runs[i] ? &connection->runs[i]->stream : NULL;
        if (stream && stream->parser) {
            set_info(connection->runs[i], tld_parser_stream(stream->parser));
            tld_parser_free(stream->parser);
            stream->parser = NULL;
        }
    }
}

static tld_status close_connection(void *user)
{
    struct connection *connection = user;
    for (size_t i = 0; i < TLD_COUNT(connection->runs); i++) {
        const struct run *run = connection->runs[i];
        if (run)
            TLD_TRY(contained(run, tld_parser_finish(run->stream.parser)));
    }
    free_parsers(connection);
    return TLD_OK;
}

static bool wants_counters(const struct request *request)
{
    return request->needs & (NEED_PROFILE | TLD_RECORD_COUNTER | TLD_RECORD_SAMPLE);
}

struct receiver runs_receiver(struct capture *capture)
{
    return (struct receiver){
        open_connection, take_data,
        take_loss,       close_connection,
        capture,         .add_counters = wants_counters(capture->request) ? take_counters : NULL};
}

void runs_close_connections(struct capture *capture)
{
    for (size_t i = 0; i < capture->connections.count; i++)
        free_parsers(capture->connections.at[i]);
}

tld_status runs_add_imported(struct capture *capture, tld_profile **profile)
{
    struct run *run = tld_arena_alloc(&capture->storage, 1, sizeof *run);
    if (!run || !TLD_APPEND(capture->runs, run))
        return TLD_E_MEMORY;
    *run = (struct run){capture, .profile = *profile};
    *profile = NULL;
    return complete(run, NULL);
}

tld_status runs_finish(struct capture *capture)
{
    for (size_t i = 0; i < capture->runs.count; i++)
        if (!capture->runs.at[i]->ended)
            TLD_TRY(complete(capture->runs.at[i], NULL));
    return TLD_OK;
}

void runs_release(struct capture *capture)
{
    for (size_t i = 0; i < capture->runs.count; i++) {
        const struct run *run = capture->runs.at[i];
        trail_free(run->trail);
        tld_model_free(run->model);
        tld_names_free(run->names);
        tld_profile_free(run->profile);
        audit_free(run->audit);
    }
    free(capture->runs.at);
    free(capture->streams.at);
    free(capture->connections.at);
}
