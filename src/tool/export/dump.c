#include "export/dump.h"

#include <stdio.h>
#include <stdlib.h>

#include "export/dump_hex.h"
#include "follow/trail.h"
#include "wire/header.h"
#include "wire/hooks.h"

/* The dump of one direction of one stream. Those of a pcap take turns. */
struct tap {
    struct dump *dump;
    const struct run *run;
    const struct trail *trail; /* if the dump has a survey, and this stream is in it */
    tld_packet packet;         /* the latest */
    bool shows_packet;
    struct {
        uint64_t offset;
        uint64_t size;
        uint8_t bytes[MOST_SHOWN];
    } skipped; /* the part in range of a stretch that waits for its problem */
};

static tld_status count_entry(struct dump *dump)
{
    dump->stopped = dump->entries_left-- == 0;
    return dump->stopped ? TLD_STOP : TLD_OK;
}

static bool is_in_range(const struct dump *dump, uint64_t offset, uint64_t size)
{
    return offset <= dump->to && offset + size > dump->from;
}

static tld_status take_skipped(void *user, const tld_skipped *piece)
{
    struct tap *tap = user;
    if (!is_in_range(tap->dump, piece->offset, piece->bytes.size))
        return TLD_OK;
    const uint64_t first = TLD_MAX(piece->offset, tap->dump->from);
    const uint64_t size = TLD_MIN(piece->offset + piece->bytes.size - 1, tap->dump->to) - first + 1;
    const uint64_t before = tap->skipped.size;
    if (before == 0)
        tap->skipped.offset = first;
    if (before < MOST_SHOWN)
        memcpy(tap->skipped.bytes + before, piece->bytes.data + (first - piece->offset),
               (size_t)TLD_MIN(size, MOST_SHOWN - before));
    tap->skipped.size += size;
    return TLD_OK;
}

static tld_status dump_skipped(void *user, const tld_problem *problem)
{
    struct tap *tap = user;
    const struct stream *stream = &tap->run->stream;
    if (tap->skipped.size == 0)
        return TLD_OK;
    TLD_TRY(count_entry(tap->dump));
    line_start_skipped(&tap->dump->line, stream->number, tap->skipped.offset, problem->rule,
                       stream->from_recorder);
    hex_skipped(&tap->dump->line, tap->skipped.offset, tap->skipped.bytes, tap->skipped.size);
    tap->skipped.size = 0;
    return TLD_OK;
}

/*
 * The application echoes a selection, so in a bare file only the rest of the stream tells whose it
 * is.
 */
static bool is_from_recorder(const struct stream *stream, tld_packet_kind kind)
{
    if (stream->peers)
        return stream->from_recorder;
    const bool selection = kind == TLD_PACKET_SELECTION || kind == TLD_PACKET_JOB_SELECTION;
    return tld_is_command(kind) || (selection && !stream->has_metadata && !stream->has_counters);
}

/* Ends a packet's entry, once its payload has proved sound. */
static tld_status end_packet(const struct tap *tap)
{
    struct dump *dump = tap->dump;
    if (!dump->hex)
        return TLD_OK;
    TLD_TRY(fields_of_packet(&dump->fields, &tap->packet,
                             tld_parser_stream(tap->run->stream.parser)->big_endian));
    hex_fields(&dump->line, &dump->fields);
    return TLD_OK;
}

/*
 * Other input is read to its end, since another stream may follow. Messages can wait for their
 * directory, so a stream is not past them until that has come.
 */
static bool ends_following(const struct tap *tap, const tld_packet *packet)
{
    return packet->offset > tap->dump->to && tap->run->capture->request->follow_until &&
           tap->run->stream.has_directory && !tap->run->stream.peers;
}

static tld_status dump_packet(void *user, const tld_packet *packet)
{
    struct tap *tap = user;
    struct dump *dump = tap->dump;
    const struct stream *stream = &tap->run->stream;
    struct line *line = &dump->line;
    tap->packet = *packet;
    tap->shows_packet = is_in_range(dump, packet->offset, TLD_HEADER_SIZE + packet->length);
    if (!tap->shows_packet) {
        dump->stopped = ends_following(tap, packet);
        return dump->stopped ? TLD_STOP : TLD_OK;
    }
    TLD_TRY(count_entry(dump));
    line_start_packet(line, stream->number, packet->offset, tld_packet_kind_name(packet->kind),
                      is_from_recorder(stream, packet->kind));
    line_number(line, "length", packet->length);
    if (packet->has_sequence)
        line_number(line, "sequence", packet->sequence);
    if (packet->kind == TLD_PACKET_UNKNOWN) {
        char word[sizeof "0x00000000"];
        (void)snprintf(word, sizeof word, "0x%08X", (unsigned)packet->word);
        line_text(line, "word", word);
    }
    const bool is_complete = packet->kind == TLD_PACKET_UNKNOWN ||
                             packet->kind == TLD_PACKET_MESSAGES || tld_is_command(packet->kind);
    return is_complete ? end_packet(tap) : TLD_OK;
}

/* Fast path: every message, with no colour and no bytes. */
static tld_status dump_plain_message(void *user, const tld_message *message)
{
    const struct tap *tap = user;
    TLD_TRY(count_entry(tap->dump));
    line_message(&tap->dump->line, &tap->run->stream, message);
    return TLD_OK;
}

static tld_status dump_message(void *user, const tld_message *message)
{
    const struct tap *tap = user;
    struct dump *dump = tap->dump;
    const tld_parser *parser = tap->run->stream.parser;
    if (!is_in_range(dump, tld_parser_offset(parser), tld_wire_message_of(message)->bytes.size) ||
        (tap->trail && !trail_keeps_message(tap->trail, message)))
        return TLD_OK;
    TLD_TRY(count_entry(dump));
    line_start_message(&dump->line, &tap->run->stream, message);
    if (!dump->hex)
        return TLD_OK;
    TLD_TRY(fields_of_message(&dump->fields, message, parser));
    hex_fields(&dump->line, &dump->fields);
    return TLD_OK;
}

static void put_metadata(struct line *line, const tld_metadata *metadata)
{
    char version[sizeof "1023.1023.4095"];
    (void)snprintf(version, sizeof version, "%u.%u.%u", (unsigned)(metadata->version >> 22),
                   (unsigned)(metadata->version >> 12 & 0x3FF),
                   (unsigned)(metadata->version & 0xFFF));
    line_number(line, "pid", metadata->pid);
    line_text(line, "process", metadata->process);
    line_text(line, "software", metadata->software);
    line_text(line, "hardware", metadata->hardware);
    line_text(line, "info", metadata->info);
    line_text(line, "version", version);
    line_number(line, "max_packet", metadata->max_packet);
}

static void put_directory(struct line *line, const tld_directory *directory)
{
    line_number(line, "stream_version", directory->stream_version);
    line_number(line, "pointer_bytes", directory->pointer_bytes);
    line_number(line, "thread_id_bytes", directory->thread_id_bytes);
    line_start_list(line, "declarations");
    for (size_t i = 0; i < directory->declaration_count; i++) {
        const tld_declaration *declaration = &directory->declarations[i];
        line_start_record(line);
        line_number(line, "decl_id", declaration->id);
        line_text(line, "decl_name", declaration->name);
        line_text(line, "ui_name", declaration->ui_name);
        line_text(line, "arg_types", declaration->arg_types);
        line_text(line, "arg_names", declaration->arg_names);
        line_end_item(line);
    }
    line_end_list(line);
}

static void put_counter(struct line *line, const char *category, const tld_counter *counter)
{
    line_start_record(line);
    line_number(line, "uid", counter->uid);
    line_number(line, "max_uid", counter->max_uid);
    line_text(line, "category", category);
    line_text(line, "name", counter->name);
    line_text(line, "units", counter->units);
    line_text(line, "class", counter->counter_class == TLD_COUNTER_DELTA ? "delta" : "absolute");
    line_text(line, "interpolation", counter->interpolation ? "step" : "linear");
    line_real(line, "multiplier", counter->multiplier);
    line_number(line, "device", counter->device);
    line_number(line, "counter_set", counter->counter_set);
    line_text(line, "description", counter->description);
    line_end_item(line);
}

static void put_named(struct line *line, uint16_t uid, const char *name, const char *key,
                      uint16_t count)
{
    line_start_item(line);
    line_number(line, "uid", uid);
    line_text(line, "name", name);
    line_number(line, key, count);
    line_end_item(line);
}

static void put_counter_directory(struct line *line, const tld_counter_directory *directory)
{
    line_start_list(line, "devices");
    for (size_t i = 0; i < directory->device_count; i++)
        put_named(line, directory->devices[i].uid, directory->devices[i].name, "cores",
                  directory->devices[i].cores);
    line_end_list(line);
    line_start_list(line, "counter_sets");
    for (size_t i = 0; i < directory->set_count; i++)
        put_named(line, directory->sets[i].uid, directory->sets[i].name, "count",
                  directory->sets[i].count);
    line_end_list(line);
    line_start_list(line, "counters");
    for (size_t i = 0; i < directory->category_count; i++)
        for (size_t j = 0; j < directory->categories[i].counter_count; j++)
            put_counter(line, directory->categories[i].name, &directory->categories[i].counters[j]);
    line_end_list(line);
}

static void put_selection(struct line *line, const tld_selection *selection)
{
    if (selection->kind == TLD_PACKET_SELECTION)
        line_number(line, "period_us", selection->period_us);
    else
        line_guid(line, "object", selection->object);
    line_start_list(line, "uids");
    for (size_t i = 0; i < selection->uid_count; i++)
        line_number(line, NULL, selection->uids[i]);
    line_end_list(line);
}

static void put_sample(struct line *line, const tld_sample *sample)
{
    line_number(line, "timestamp", sample->timestamp);
    if (sample->kind != TLD_PACKET_SAMPLE)
        line_guid(line, "object", sample->object);
    line_start_list(line, "values");
    for (size_t i = 0; i < sample->value_count; i++) {
        line_start_item(line);
        line_number(line, "uid", sample->values[i].uid);
        line_number(line, "value", sample->values[i].value);
        line_end_item(line);
    }
    line_end_list(line);
}

#define PAYLOADS(X) X(metadata) X(directory) X(counter_directory) X(selection) X(sample)

/* dump_NAME() adds a payload to its packet's entry, if that has one. */
#define X(name)                                                                                    \
    static tld_status dump_##name(void *user, const tld_##name *payload)                           \
    {                                                                                              \
        const struct tap *tap = user;                                                              \
        if (!tap->shows_packet)                                                                    \
            return TLD_OK;                                                                         \
        put_##name(&tap->dump->line, payload);                                                     \
        return end_packet(tap);                                                                    \
    }
PAYLOADS(X)
#undef X

static tld_status attach_everything(struct tap *tap, tld_parser *parser)
{
    const struct dump *dump = tap->dump;
    const bool is_plain =
        !dump->hex && !dump->line.color && dump->from == 0 && dump->to == UINT64_MAX;
    TLD_TRY(tld_parser_on_packet(parser, dump_packet, tap));
    TLD_TRY(tld_parser_on_message(parser, is_plain ? dump_plain_message : dump_message, tap));
#define X(name) TLD_TRY(tld_parser_on_##name(parser, dump_##name, tap));
    PAYLOADS(X)
#undef X
    if (!dump->hex)
        return TLD_OK;
    TLD_TRY(tld_parser_on_skipped(parser, take_skipped, tap));
    return tld_parser_on_problem(parser, dump_skipped, tap);
}

/* The file may have gained a stream since the survey. */
static const struct trail *trail_of(const struct capture *survey, const struct stream *stream)
{
    const bool was_surveyed = !stream->from_recorder && stream->number <= survey->streams.count;
    return was_surveyed ? survey->streams.at[stream->number - 1]->trail : NULL;
}

tld_status dump_attach(void *dump, struct run *run)
{
    struct tap *tap = tld_arena_alloc(&run->capture->storage, 1, sizeof *tap);
    if (!tap)
        return TLD_E_MEMORY;
    *tap = (struct tap){dump, run};
    if (!tap->dump->survey)
        return attach_everything(tap, run->stream.parser);
    tap->trail = trail_of(tap->dump->survey, &run->stream);
    return tap->trail ? tld_parser_on_message(run->stream.parser, dump_message, tap) : TLD_OK;
}

void dump_free(struct dump *dump)
{
    free(dump->fields.list.at);
}
