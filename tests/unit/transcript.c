#include "transcript.h"

#include "suites.h"

#include <inttypes.h>
#include <string.h>

static const char *or_dash(const char *text)
{
    return text ? text : "-";
}

static tld_status end_line(void *user)
{
    bytes_add(user, "\n", 1);
    return TLD_OK;
}

tld_status write_label(void *user, const tld_label *label)
{
    bytes_printf(user, "label\t%" PRIu64 "\t", label->guid);
    bytes_add(user, label->value, label->length);
    return end_line(user);
}

tld_status write_entity(void *user, const tld_entity *entity)
{
    bytes_printf(user, "entity\t%" PRIu64, entity->guid);
    return end_line(user);
}

tld_status write_event_class(void *user, const tld_event_class *event_class)
{
    bytes_printf(user, "event_class\t%" PRIu64 "\t", event_class->guid);
    if (event_class->has_name)
        bytes_printf(user, "%" PRIu64, event_class->name_guid);
    return end_line(user);
}

tld_status write_event(void *user, const tld_event *event)
{
    bytes_printf(user, "event\t%" PRIu64 "\t%" PRIu64 "\t%" PRIu64, event->timestamp,
                 event->thread_id, event->guid);
    return end_line(user);
}

tld_status write_relationship(void *user, const tld_relationship *relationship)
{
    bytes_printf(user, "relationship\t%" PRIu32 "\t%" PRIu64 "\t%" PRIu64 "\t%" PRIu64 "\t",
                 relationship->type, relationship->guid, relationship->head, relationship->tail);
    if (relationship->has_attribute)
        bytes_printf(user, "%" PRIu64, relationship->attribute);
    return end_line(user);
}

static tld_status write_message(void *user, const tld_message *message)
{
    bytes_printf(user, "%s", message->declaration->name);
    for (size_t i = 0; i < message->argument_count; i++) {
        const tld_argument *argument = &message->arguments[i];

        bytes_printf(user, " %s=", argument->name);
        if (argument->type == 's')
            bytes_printf(user, "%s", argument->text);
        else if (argument->type == 'F')
            bytes_printf(user, "%g", (double)argument->real);
        else if (argument->type == 'i' || argument->type == 'l')
            bytes_printf(user, "%" PRId64, argument->integer);
        else
            bytes_printf(user, "%" PRIu64, argument->number);
    }
    return end_line(user);
}

static tld_status write_packet(void *user, const tld_packet *packet)
{
    bytes_printf(user, "%s at %" PRIu64 " length %" PRIu32, tld_packet_kind_name(packet->kind),
                 packet->offset, packet->length);
    if (packet->has_sequence)
        bytes_printf(user, " sequence %" PRIu32, packet->sequence);
    return end_line(user);
}

static tld_status write_metadata(void *user, const tld_metadata *metadata)
{
    bytes_printf(user, "metadata %" PRIx32 " %" PRIu32 " %" PRIu32 " %s|%s|%s|%s",
                 metadata->version, metadata->max_packet, metadata->pid, or_dash(metadata->info),
                 or_dash(metadata->hardware), or_dash(metadata->software),
                 or_dash(metadata->process));
    for (size_t i = 0; i < metadata->version_count; i++)
        bytes_printf(user, " %" PRIx32 "=%" PRIx32, metadata->versions[i].word,
                     metadata->versions[i].version);
    return end_line(user);
}

static tld_status write_directory(void *user, const tld_directory *directory)
{
    bytes_printf(user, "directory %d %d %d\n", directory->stream_version, directory->pointer_bytes,
                 directory->thread_id_bytes);
    for (size_t i = 0; i < directory->declaration_count; i++) {
        const tld_declaration *entry = &directory->declarations[i];

        bytes_printf(user, "%" PRIu32 " %s|%s|%s|%s\n", entry->id, entry->name, entry->ui_name,
                     entry->arg_types, entry->arg_names);
    }
    return TLD_OK;
}

static void write_category(void *user, const tld_category *category)
{
    bytes_printf(user, "category %s\n", category->name);
    for (size_t i = 0; i < category->counter_count; i++) {
        const tld_counter *counter = &category->counters[i];

        bytes_printf(user, "counter %d-%d device %d set %d class %d step %d x%g %s|%s|%s\n",
                     counter->uid, counter->max_uid, counter->device, counter->counter_set,
                     counter->counter_class, counter->interpolation, counter->multiplier,
                     counter->name, counter->description, or_dash(counter->units));
    }
}

tld_status write_counter_directory(void *user, const tld_counter_directory *directory)
{
    bytes_printf(user, "%s counters\n", directory->old_layout ? "old" : "new");
    for (size_t i = 0; i < directory->device_count; i++)
        bytes_printf(user, "device %d cores %d %s\n", directory->devices[i].uid,
                     directory->devices[i].cores, directory->devices[i].name);
    for (size_t i = 0; i < directory->set_count; i++)
        bytes_printf(user, "set %d count %d %s\n", directory->sets[i].uid, directory->sets[i].count,
                     directory->sets[i].name);
    for (size_t i = 0; i < directory->category_count; i++)
        write_category(user, &directory->categories[i]);
    return TLD_OK;
}

tld_status write_selection(void *user, const tld_selection *selection)
{
    if (selection->kind == TLD_PACKET_JOB_SELECTION)
        bytes_printf(user, "select for %" PRIu64 ":", selection->object);
    else
        bytes_printf(user, "select every %" PRIu32 ":", selection->period_us);
    for (size_t i = 0; i < selection->uid_count; i++)
        bytes_printf(user, " %d", selection->uids[i]);
    return end_line(user);
}

tld_status write_sample(void *user, const tld_sample *sample)
{
    bytes_printf(user, "sample at %" PRIu64, sample->timestamp);
    if (sample->kind != TLD_PACKET_SAMPLE)
        bytes_printf(user, " %s %" PRIu64,
                     sample->kind == TLD_PACKET_SAMPLE_BEFORE_JOB ? "before" : "after",
                     sample->object);
    for (size_t i = 0; i < sample->value_count; i++)
        bytes_printf(user, " %d=%" PRIu32, sample->values[i].uid, sample->values[i].value);
    return end_line(user);
}

static tld_status write_problem(void *user, const tld_problem *problem)
{
    bytes_printf(user, "%s %s at %" PRIu64, tld_severity_name(problem->severity), problem->rule,
                 problem->offset);
    return end_line(user);
}

tld_parser *transcribing_parser(bytes *transcript, unsigned topics)
{
    tld_parser *parser = tld_parser_new();

    ck_assert_ptr_nonnull(parser);
#define WRITE(topic, kind)                                                                         \
    ASSERT_OK(topics &(topic) ? tld_parser_on_##kind(parser, write_##kind, transcript) : TLD_OK)
    WRITE(RECORDS, label);
    WRITE(RECORDS, entity);
    WRITE(RECORDS, event_class);
    WRITE(RECORDS, event);
    WRITE(RECORDS, relationship);
    WRITE(ARGUMENTS, message);
    WRITE(PACKETS, packet);
    WRITE(HEADERS, metadata);
    WRITE(HEADERS, directory);
    WRITE(COUNTERS, counter_directory);
    WRITE(COUNTERS, selection);
    WRITE(COUNTERS, sample);
    WRITE(PROBLEMS, problem);
    return parser;
}

void assert_transcript(const char *what, const bytes *stream, size_t step, unsigned topics,
                       const char *expected)
{
    bytes actual = {0};
    bytes wanted = {0};
    bytes title = {0};
    tld_parser *parser = transcribing_parser(&actual, topics);

    bytes_add(&wanted, expected, strlen(expected));
    bytes_printf(&title, "%s, in steps of %zu", what, step);
    ASSERT_OK(feed_in_steps(parser, stream, step));
    assert_same_bytes(title.data, &actual, &wanted);
    tld_parser_free(parser);
    bytes_free(&actual);
    bytes_free(&wanted);
    bytes_free(&title);
}
