/* The parser, with a model and names attached, must do the same however its input is split. */
#include <stdbool.h>
#include <tldecode/tldecode.h>

#include "base/compiler.h"
#include "fuzz.h"

struct run {
    tld_parser *parser;
    tld_model *model;
    tld_names *names;
    struct digest calls;
    struct digest bytes;
    uint64_t byte_count;
};

static tld_status on_message(void *user, const tld_message *message)
{
    digest_text(user, message->declaration->name);
    for (size_t i = 0; i < message->argument_count; i++) {
        const tld_argument *argument = &message->arguments[i];
        digest_text(user, argument->name);
        if (argument->type == 's')
            digest_text(user, argument->text);
        else if (argument->type == 'F')
            digest_bytes(user, &argument->real, sizeof argument->real);
        else
            digest_number(user, argument->number);
    }
    return TLD_OK;
}

static tld_status on_packet(void *user, const tld_packet *packet)
{
    digest_number(user, packet->kind);
    digest_number(user, packet->offset);
    digest_number(user, packet->length);
    return TLD_OK;
}

static tld_status on_metadata(void *user, const tld_metadata *metadata)
{
    digest_text(user, metadata->info);
    digest_text(user, metadata->hardware);
    digest_text(user, metadata->software);
    digest_text(user, metadata->process);
    for (size_t i = 0; i < metadata->version_count; i++)
        digest_number(user, metadata->versions[i].version);
    return TLD_OK;
}

static tld_status on_selection(void *user, const tld_selection *selection)
{
    for (size_t i = 0; i < selection->uid_count; i++)
        digest_number(user, selection->uids[i]);
    return TLD_OK;
}

static tld_status on_problem(void *user, const tld_problem *problem)
{
    digest_text(user, problem->rule);
    digest_number(user, problem->offset);
    digest_text(user, problem->message);
    return TLD_OK;
}

static tld_status on_bytes(void *user, const tld_chunk *chunk)
{
    struct run *run = user;
    digest_bytes(&run->bytes, chunk->data, chunk->size);
    run->byte_count += chunk->size;
    return TLD_OK;
}

static tld_status on_end(void *user, const tld_stream_info *stream)
{
    struct run *run = user;
    digest_number(&run->calls, stream->start);
    digest_number(&run->calls, stream->bytes);
    digest_number(&run->calls, stream->messages);
    digest_number(&run->calls, run->byte_count);
    return TLD_OK;
}

static void start_stream(struct run *run)
{
    run->model = tld_model_new();
    run->names = tld_names_new();
    REQUIRE(run->model && run->names);
    REQUIRE(tld_model_attach(run->model, run->parser, TLD_RECORD_ALL) == TLD_OK);
    REQUIRE(tld_names_attach(run->names, run->parser) == TLD_OK);
#define LISTEN(kind, user) REQUIRE(tld_parser_on_##kind(run->parser, on_##kind, user) == TLD_OK)
    LISTEN(message, &run->calls);
    LISTEN(packet, &run->calls);
    LISTEN(metadata, &run->calls);
    LISTEN(selection, &run->calls);
    LISTEN(problem, &run->calls);
    LISTEN(bytes, run);
    LISTEN(end, run);
}

static void digest_records(struct digest *digest, const tld_model *model, const tld_names *names)
{
    for (size_t i = 0; i < tld_model_count(model, TLD_RECORD_LABEL); i++)
        digest_text(digest, tld_model_label(model, i).value);
    for (size_t i = 0; i < tld_model_count(model, TLD_RECORD_EVENT); i++)
        digest_text(digest, tld_names_class(names, tld_model_event(model, i).guid));
    for (size_t i = 0; i < tld_model_count(model, TLD_RECORD_RELATIONSHIP); i++)
        digest_text(digest, tld_names_describe(names, tld_model_relationship(model, i).head));
    for (size_t i = 0; i < tld_model_count(model, TLD_RECORD_COUNTER); i++)
        digest_text(digest, tld_model_counter(model, i).counter.name);
    for (size_t i = 0; i < tld_model_count(model, TLD_RECORD_SAMPLE); i++)
        digest_number(digest, tld_model_sample(model, i).value);
}

static void end_stream(struct run *run)
{
    digest_records(&run->calls, run->model, run->names);
    tld_parser_clear(run->parser);
    tld_model_free(run->model);
    tld_names_free(run->names);
}

static tld_status on_next_stream(void *user, const tld_stream_info *stream)
{
    (void)stream;
    end_stream(user);
    start_stream(user);
    return TLD_OK;
}

/* Feeds in pieces that `dice` draws, or all at once if it is NULL. */
static tld_status feed(tld_parser *parser, const uint8_t *data, size_t size, struct digest *dice)
{
    for (size_t at = 0, piece; at < size; at += piece) {
        piece = dice ? draw_size(dice, size - at) : size;
        TLD_TRY(tld_parser_feed(parser, data + at, piece));
    }
    return TLD_OK;
}

/* One input in four is said to have lost bytes somewhere. */
static tld_status feed_all(tld_parser *parser, const uint8_t *data, size_t size,
                           struct digest input, bool split)
{
    const size_t gap = TLD_MIN((size_t)(input.value % (4 * size + 1)), size);
    struct digest *dice = split ? &input : NULL;
    TLD_TRY(feed(parser, data, gap, dice));
    if (gap < size)
        TLD_TRY(tld_parser_skip(parser, gap % 3, "a gap"));
    TLD_TRY(feed(parser, data + gap, size - gap, dice));
    return tld_parser_finish(parser);
}

static uint64_t parse(const uint8_t *data, size_t size, struct digest input, bool split)
{
    struct run run = {.parser = tld_parser_new()};
    REQUIRE(run.parser);
    REQUIRE(tld_parser_on_next_stream(run.parser, on_next_stream, &run) == TLD_OK);
    start_stream(&run);

    const tld_status status = feed_all(run.parser, data, size, input, split);
    REQUIRE(status == TLD_OK || status == TLD_E_FORMAT || status == TLD_E_LIMIT);
    REQUIRE(status != TLD_OK || run.bytes.value == input.value);
    digest_number(&run.calls, status);

    end_stream(&run);
    tld_parser_free(run.parser);
    return run.calls.value;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct digest input = {0};
    digest_bytes(&input, data, size);
    const uint64_t whole = parse(data, size, input, false);
    const uint64_t split = parse(data, size, input, true);
    REQUIRE(whole == split);
    return 0;
}
