#include "cut/copier.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "cut/bridges.h"
#include "wire/layout.h"

struct copier {
    struct copy_plan plan;
    const tld_parser *parser;
    tld_encoder *encoder;
    bool has_metadata;
    tld_layout layout;       /* all that the input has declared */
    tld_directory directory; /* the same, as it is written */
    TLD_ARRAY(tld_declaration) declarations;
    tld_symbols labels; /* those before the message that is being copied */
    struct bridges bridges;
};

/* A packet ends where the input's did, since that tells a failed inference from a lost packet. */
static tld_status drain(const struct copier *copier)
{
    size_t size;
    const uint8_t *bytes = tld_encoder_take(copier->encoder, &size);
    return size > 0 ? copier->plan.write(copier->plan.user, bytes, size) : TLD_OK;
}

static tld_status take_end(void *copier, const tld_stream_info *stream)
{
    (void)stream;
    return drain(copier);
}

/* What is not understood may hold a name, so --anonymize leaves it out. */
static tld_status take_packet(void *user, const tld_packet *packet)
{
    const struct copier *copier = user;
    TLD_TRY(drain(copier));
    if (packet->kind != TLD_PACKET_UNKNOWN || copier->plan.anonymizer)
        return TLD_OK;
    return tld_encode_packet(copier->encoder, packet->word, packet->payload, packet->length);
}

/* A repeat between two directories would pass for the start of another stream. */
static tld_status take_metadata(void *user, const tld_metadata *metadata)
{
    struct copier *copier = user;
    if (copier->has_metadata)
        return TLD_OK;
    copier->has_metadata = true;
    return copier->plan.anonymizer
               ? anonymize_metadata(copier->plan.anonymizer, *metadata, copier->encoder)
               : tld_encode_metadata(copier->encoder, metadata);
}

static tld_status take_counters(void *user, const tld_counter_directory *directory)
{
    return tld_encode_counter_directory(((struct copier *)user)->encoder, directory);
}

static tld_status take_selection(void *user, const tld_selection *selection)
{
    return tld_encode_selection(((struct copier *)user)->encoder, selection);
}

static tld_status take_sample(void *user, const tld_sample *sample)
{
    const struct copier *copier = user;
    return samples_copy(copier->plan.samples, sample, copier->plan.period, copier->encoder);
}

/* For a reader directories add up, but for the encoder each replaces the last. */
static tld_status learn_layout(struct copier *copier, const tld_directory *directory)
{
    TLD_TRY(tld_layout_add(&copier->layout, directory));
    copier->declarations.count = 0;
    for (size_t i = 0; i < copier->layout.plans.count; i++) {
        const tld_plan *plan = &copier->layout.plans.at[i];
        if ((plan->kind != TLD_MESSAGE_OTHER || !copier->plan.anonymizer) &&
            !TLD_APPEND(copier->declarations, plan->declaration))
            return TLD_E_MEMORY;
    }
    copier->directory = *directory;
    copier->directory.declarations = copier->declarations.at;
    copier->directory.declaration_count = copier->declarations.count;
    return TLD_OK;
}

static tld_status take_directory(void *user, const tld_directory *directory)
{
    struct copier *copier = user;
    TLD_TRY(learn_layout(copier, directory));
    bridges_see_directory(&copier->bridges);
    return tld_encode_directory(copier->encoder, &copier->directory);
}

/* A message of a known kind, with its arguments in the standard order. */
struct record {
    tld_message_kind kind;
    uint64_t fields[TLD_MAX_FIELDS];
    const char *text; /* of a label */
};

static struct record record_of(const tld_plan *plan, const tld_message *message)
{
    struct record record = {plan->kind};
    tld_standard_fields(plan, message->arguments, record.fields);
    if (plan->kind == TLD_MESSAGE_LABEL)
        record.text = message->arguments[plan->fields[1]].text;
    return record;
}

static tld_relationship relationship_of(const struct record *record)
{
    const uint64_t *fields = record->fields;
    return (tld_relationship){(uint32_t)fields[0], fields[1], fields[2], fields[3], fields[4]};
}

static tld_event event_of(const struct record *record)
{
    return (tld_event){record->fields[0], record->fields[1], record->fields[2]};
}

static tld_guid guid_of(const struct record *record)
{
    if (record->kind == TLD_MESSAGE_RELATIONSHIP)
        return relationship_of(record).guid;
    return record->kind == TLD_MESSAGE_EVENT ? event_of(record).guid : record->fields[0];
}

/* Arm NN declares some labels again for every inference, and once is enough. */
static bool is_repeated_label(const struct copier *copier, const struct record *label)
{
    const tld_symbol symbol = tld_symbols_find(&copier->labels, guid_of(label));
    const tld_symbol_entry *entry = tld_symbol_at(&copier->labels, symbol);
    return entry->declared && tld_same_text(entry->text, label->text);
}

static bool is_omitted(const struct copier *copier, const struct record *record)
{
    const struct excerpt *excerpt = copier->plan.excerpt;
    switch (record->kind) {
    case TLD_MESSAGE_LABEL:
        return is_repeated_label(copier, record);
    case TLD_MESSAGE_RELATIONSHIP:
        return excerpt_omits(excerpt, relationship_of(record).head) ||
               excerpt_omits(excerpt, relationship_of(record).tail);
    default:
        return excerpt_omits(excerpt, guid_of(record));
    }
}

/* Any further arguments that the message had are left empty. */
static tld_status encode_anonymized(struct anonymizer *anonymizer, const struct record *record,
                                    tld_encoder *to)
{
    const tld_guid guid = guid_of(record);
    switch (record->kind) {
    case TLD_MESSAGE_LABEL:
        return anonymize_label(anonymizer, (tld_label){guid, record->text}, to);
    case TLD_MESSAGE_ENTITY:
        return anonymize_entity(anonymizer, (tld_entity){guid}, to);
    case TLD_MESSAGE_EVENT_CLASS:
        return anonymize_event_class(anonymizer, (tld_event_class){guid, record->fields[1]}, to);
    case TLD_MESSAGE_EVENT:
        return anonymize_event(anonymizer, event_of(record), to);
    default:
        return anonymize_relationship(anonymizer, relationship_of(record), to);
    }
}

static tld_status encode_as_it_is(const struct copier *copier, const tld_message *message)
{
    return tld_encode_message(copier->encoder, message->declaration->id, message->arguments,
                              message->argument_count);
}

static tld_status copy_known(struct copier *copier, const struct record *record,
                             const tld_message *message)
{
    bool needs_bridge;
    if (is_omitted(copier, record))
        return TLD_OK;
    TLD_TRY(bridges_see(&copier->bridges, guid_of(record), copier->parser, &needs_bridge));
    if (needs_bridge)
        TLD_TRY(tld_encode_directory(copier->encoder, &copier->directory));
    return copier->plan.anonymizer
               ? encode_anonymized(copier->plan.anonymizer, record, copier->encoder)
               : encode_as_it_is(copier, message);
}

static tld_status copy_unknown(const struct copier *copier, const tld_message *message)
{
    for (size_t i = 0; i < message->argument_count; i++) {
        const tld_argument *argument = &message->arguments[i];
        if (argument->type == 'p' && excerpt_omits(copier->plan.excerpt, argument->number))
            return TLD_OK;
    }
    return copier->plan.anonymizer ? TLD_OK : encode_as_it_is(copier, message);
}

static tld_status take_message(void *user, const tld_message *message)
{
    struct copier *copier = user;
    /* Messages that wait for a directory are all read after it, so a bridge cannot be the first. */
    if (copier->layout.plans.count == 0)
        TLD_TRY(take_directory(copier, &copier->plan.tape->inferred));
    const tld_plan *plan = tld_layout_find(&copier->layout, message->declaration->id);
    if (!plan || plan->kind == TLD_MESSAGE_OTHER)
        return copy_unknown(copier, message);
    const struct record record = record_of(plan, message);
    return copy_known(copier, &record, message);
}

static tld_status attach_copier(void *user, tld_parser *parser)
{
    struct copier *copier = user;
    copier->parser = parser;
    TLD_TRY(tld_symbols_attach(&copier->labels, parser));
    TLD_TRY(tld_parser_on_packet(parser, take_packet, copier));
    TLD_TRY(tld_parser_on_metadata(parser, take_metadata, copier));
    TLD_TRY(tld_parser_on_counter_directory(parser, take_counters, copier));
    TLD_TRY(tld_parser_on_selection(parser, take_selection, copier));
    TLD_TRY(tld_parser_on_sample(parser, take_sample, copier));
    TLD_TRY(tld_parser_on_directory(parser, take_directory, copier));
    TLD_TRY(tld_parser_on_message(parser, take_message, copier));
    return tld_parser_on_end(parser, take_end, copier);
}

tld_status copy_stream(const struct copy_plan *plan)
{
    struct copier copier = {*plan, .encoder = tld_encoder_new(plan->tape->encoding),
                            .bridges = {plan->excerpt, plan->audit}};
    tld_status status = copier.encoder ? tld_symbols_init(&copier.labels) : TLD_E_MEMORY;
    if (status == TLD_OK)
        status = tape_play(plan->tape, attach_copier, &copier);
    tld_encoder_free(copier.encoder);
    tld_layout_free(&copier.layout);
    free(copier.declarations.at);
    tld_symbols_free(&copier.labels);
    bridges_free(&copier.bridges);
    return status;
}
