#include "export/dump.h"

#include <stdio.h>

#include "wire/header.h"

static struct dump *dump_of(const struct run *run)
{
    return run->capture->request->user;
}

static struct line *line_of(void *run)
{
    return &dump_of(run)->line;
}

static tld_status count_entry(const struct run *run)
{
    return dump_of(run)->entries_left-- ? TLD_OK : TLD_STOP;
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

static tld_status dump_packet(void *user, const tld_packet *packet)
{
    const struct stream *stream = &((struct run *)user)->stream;
    struct line *line = line_of(user);
    TLD_TRY(count_entry(user));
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
    return TLD_OK;
}

static tld_status dump_message(void *user, const tld_message *message)
{
    const struct stream *stream = &((struct run *)user)->stream;
    TLD_TRY(count_entry(user));
    line_message(line_of(user), stream, message);
    return TLD_OK;
}

static tld_status dump_metadata(void *user, const tld_metadata *metadata)
{
    struct line *line = line_of(user);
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
    return TLD_OK;
}

static tld_status dump_directory(void *user, const tld_directory *directory)
{
    struct line *line = line_of(user);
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
    return TLD_OK;
}

static void dump_counter(struct line *line, const char *category, const tld_counter *counter)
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

static void dump_named(struct line *line, uint16_t uid, const char *name, const char *key,
                       uint16_t count)
{
    line_start_item(line);
    line_number(line, "uid", uid);
    line_text(line, "name", name);
    line_number(line, key, count);
    line_end_item(line);
}

static tld_status dump_counter_directory(void *user, const tld_counter_directory *directory)
{
    struct line *line = line_of(user);
    line_start_list(line, "devices");
    for (size_t i = 0; i < directory->device_count; i++)
        dump_named(line, directory->devices[i].uid, directory->devices[i].name, "cores",
                   directory->devices[i].cores);
    line_end_list(line);
    line_start_list(line, "counter_sets");
    for (size_t i = 0; i < directory->set_count; i++)
        dump_named(line, directory->sets[i].uid, directory->sets[i].name, "count",
                   directory->sets[i].count);
    line_end_list(line);
    line_start_list(line, "counters");
    for (size_t i = 0; i < directory->category_count; i++)
        for (size_t j = 0; j < directory->categories[i].counter_count; j++)
            dump_counter(line, directory->categories[i].name,
                         &directory->categories[i].counters[j]);
    line_end_list(line);
    return TLD_OK;
}

static tld_status dump_selection(void *user, const tld_selection *selection)
{
    struct line *line = line_of(user);
    if (selection->kind == TLD_PACKET_SELECTION)
        line_number(line, "period_us", selection->period_us);
    else
        line_guid(line, "object", selection->object);
    line_start_list(line, "uids");
    for (size_t i = 0; i < selection->uid_count; i++)
        line_number(line, NULL, selection->uids[i]);
    line_end_list(line);
    return TLD_OK;
}

static tld_status dump_sample(void *user, const tld_sample *sample)
{
    struct line *line = line_of(user);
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
    return TLD_OK;
}

tld_status dump_attach(void *dump, struct run *run)
{
    (void)dump; /* the callbacks reach it through the run */
    tld_parser *parser = run->stream.parser;
    TLD_TRY(tld_parser_on_packet(parser, dump_packet, run));
    TLD_TRY(tld_parser_on_message(parser, dump_message, run));
    TLD_TRY(tld_parser_on_metadata(parser, dump_metadata, run));
    TLD_TRY(tld_parser_on_directory(parser, dump_directory, run));
    TLD_TRY(tld_parser_on_counter_directory(parser, dump_counter_directory, run));
    TLD_TRY(tld_parser_on_selection(parser, dump_selection, run));
    return tld_parser_on_sample(parser, dump_sample, run);
}
