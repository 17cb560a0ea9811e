/* Stores a stream's records. GUIDs are packed into 32 bits, which halves the model. */
#include <stdlib.h>

#include "base/compiler.h"
#include "base/packer.h"
#include "model/counters.h"
#include "wire/layout.h"

struct event {
    uint64_t timestamp;
    uint32_t thread_id;
    uint32_t guid;
};

struct relationship {
    uint32_t type, guid, head, tail, attribute;
};

/* No GUID packs to this: memory would run out long before. */
#define NO_ATTRIBUTE UINT32_MAX

struct tld_model {
    TLD_ARRAY(tld_declaration) declarations;
    TLD_ARRAY(tld_label) labels;
    TLD_ARRAY(uint32_t) entities;
    TLD_ARRAY(tld_event_class) event_classes;
    TLD_ARRAY(struct event) events;
    TLD_ARRAY(struct relationship) relationships;
    TLD_ARRAY(tld_packet_record) packets;
    TLD_ARRAY(tld_sample_record) samples;
    tld_counter_list counters;
    tld_map declaration_by_id; /* the latest: its index plus one */
    tld_packer ids;
    tld_arena text;
};

tld_model *tld_model_new(void)
{
    return calloc(1, sizeof(tld_model));
}

void tld_model_free(tld_model *model)
{
    if (!model)
        return;
    free(model->declarations.at);
    free(model->labels.at);
    free(model->entities.at);
    free(model->event_classes.at);
    free(model->events.at);
    free(model->relationships.at);
    free(model->packets.at);
    free(model->samples.at);
    tld_counter_list_free(&model->counters);
    tld_map_free(&model->declaration_by_id);
    tld_packer_free(&model->ids);
    tld_arena_free(&model->text);
    free(model);
}

/* Appends a record unless making it ran out of memory. */
#define STORE(model, array, record)                                                                \
    (!(model)->ids.failed && !(model)->text.failed && TLD_APPEND((model)->array, record)           \
         ? TLD_OK                                                                                  \
         : TLD_E_MEMORY)

static tld_status store_directory(void *user, const tld_directory *directory)
{
    tld_model *model = user;
    for (size_t i = 0; i < directory->declaration_count; i++) {
        const tld_declaration *declaration = &directory->declarations[i];
        const uint32_t earlier = tld_map_get(&model->declaration_by_id, declaration->id);
        if (earlier && tld_same_declaration(&model->declarations.at[earlier - 1], declaration))
            continue;
        const tld_declaration copy = tld_copy_declaration(&model->text, declaration);
        TLD_TRY(STORE(model, declarations, copy));
        if (!tld_map_put(&model->declaration_by_id, copy.id, (uint32_t)model->declarations.count))
            return TLD_E_MEMORY;
    }
    return TLD_OK;
}

static tld_status store_label(void *user, const tld_label *label)
{
    tld_model *model = user;
    const tld_label copy = {label->guid, tld_arena_copy(&model->text, label->value, label->length),
                            label->length};
    return STORE(model, labels, copy);
}

static tld_status store_entity(void *user, const tld_entity *entity)
{
    tld_model *model = user;
    const uint32_t packed = tld_pack(&model->ids, entity->guid);
    return STORE(model, entities, packed);
}

static tld_status store_event_class(void *user, const tld_event_class *event_class)
{
    tld_model *model = user;
    return STORE(model, event_classes, *event_class);
}

static tld_status store_event(void *user, const tld_event *event)
{
    tld_model *model = user;
    struct event packed = {.timestamp = event->timestamp};
    packed.thread_id = tld_pack(&model->ids, event->thread_id);
    packed.guid = tld_pack(&model->ids, event->guid);
    return STORE(model, events, packed);
}

static tld_status store_relationship(void *user, const tld_relationship *relationship)
{
    tld_model *model = user;
    struct relationship packed = {.type = relationship->type, .attribute = NO_ATTRIBUTE};
    packed.guid = tld_pack(&model->ids, relationship->guid);
    packed.head = tld_pack(&model->ids, relationship->head);
    packed.tail = tld_pack(&model->ids, relationship->tail);
    if (relationship->has_attribute)
        packed.attribute = tld_pack(&model->ids, relationship->attribute);
    return STORE(model, relationships, packed);
}

static tld_status store_packet(void *user, const tld_packet *packet)
{
    tld_model *model = user;
    const tld_packet_record record = {packet->offset, packet->length, packet->kind};
    return STORE(model, packets, record);
}

static tld_status store_sample(void *user, const tld_sample *sample)
{
    tld_model *model = user;
    for (size_t i = 0; i < sample->value_count; i++) {
        const tld_sample_record record = {sample->timestamp, sample->values[i].value,
                                          sample->values[i].uid};
        TLD_TRY(STORE(model, samples, record));
    }
    return TLD_OK;
}

tld_status tld_model_attach(tld_model *model, tld_parser *parser, unsigned kinds)
{
    /* Registration can fail only for want of room. */
    const bool refused =
        (kinds & TLD_RECORD_DECLARATION &&
         tld_parser_on_directory(parser, store_directory, model)) ||
        (kinds & TLD_RECORD_LABEL && tld_parser_on_label(parser, store_label, model)) ||
        (kinds & TLD_RECORD_ENTITY && tld_parser_on_entity(parser, store_entity, model)) ||
        (kinds & TLD_RECORD_EVENT_CLASS &&
         tld_parser_on_event_class(parser, store_event_class, model)) ||
        (kinds & TLD_RECORD_EVENT && tld_parser_on_event(parser, store_event, model)) ||
        (kinds & TLD_RECORD_RELATIONSHIP &&
         tld_parser_on_relationship(parser, store_relationship, model)) ||
        (kinds & TLD_RECORD_PACKET && tld_parser_on_packet(parser, store_packet, model)) ||
        (kinds & TLD_RECORD_SAMPLE && tld_parser_on_sample(parser, store_sample, model)) ||
        (kinds & TLD_RECORD_COUNTER &&
         tld_parser_on_counter_directory(parser, tld_counter_list_add, &model->counters));
    return refused ? TLD_E_LIMIT : TLD_OK;
}

size_t tld_model_count(const tld_model *model, enum tld_record_kind kind)
{
    switch (kind) {
    case TLD_RECORD_DECLARATION:
        return model->declarations.count;
    case TLD_RECORD_LABEL:
        return model->labels.count;
    case TLD_RECORD_ENTITY:
        return model->entities.count;
    case TLD_RECORD_EVENT_CLASS:
        return model->event_classes.count;
    case TLD_RECORD_EVENT:
        return model->events.count;
    case TLD_RECORD_RELATIONSHIP:
        return model->relationships.count;
    case TLD_RECORD_PACKET:
        return model->packets.count;
    case TLD_RECORD_COUNTER:
        return model->counters.records.count;
    case TLD_RECORD_SAMPLE:
        return model->samples.count;
    default:
        return 0;
    }
}

tld_declaration tld_model_declaration(const tld_model *model, size_t index)
{
    return index < model->declarations.count ? model->declarations.at[index] : (tld_declaration){0};
}

tld_label tld_model_label(const tld_model *model, size_t index)
{
    return index < model->labels.count ? model->labels.at[index] : (tld_label){0};
}

tld_entity tld_model_entity(const tld_model *model, size_t index)
{
    return (tld_entity){
        index < model->entities.count ? tld_unpack(&model->ids, model->entities.at[index]) : 0};
}

tld_event_class tld_model_event_class(const tld_model *model, size_t index)
{
    return index < model->event_classes.count ? model->event_classes.at[index]
                                              : (tld_event_class){0};
}

tld_event tld_model_event(const tld_model *model, size_t index)
{
    if (index >= model->events.count)
        return (tld_event){0};
    const struct event *event = &model->events.at[index];
    return (tld_event){event->timestamp, tld_unpack(&model->ids, event->thread_id),
                       tld_unpack(&model->ids, event->guid)};
}

tld_relationship tld_model_relationship(const tld_model *model, size_t index)
{
    if (index >= model->relationships.count)
        return (tld_relationship){0};
    const struct relationship *packed = &model->relationships.at[index];
    const bool has_attribute = packed->attribute != NO_ATTRIBUTE;
    return (tld_relationship){
        .type = packed->type,
        .guid = tld_unpack(&model->ids, packed->guid),
        .head = tld_unpack(&model->ids, packed->head),
        .tail = tld_unpack(&model->ids, packed->tail),
        .attribute = has_attribute ? tld_unpack(&model->ids, packed->attribute) : 0,
        .has_attribute = has_attribute,
    };
}

tld_packet_record tld_model_packet(const tld_model *model, size_t index)
{
    return index < model->packets.count ? model->packets.at[index] : (tld_packet_record){0};
}

tld_counter_record tld_model_counter(const tld_model *model, size_t index)
{
    return index < model->counters.records.count ? model->counters.records.at[index]
                                                 : (tld_counter_record){0};
}

tld_sample_record tld_model_sample(const tld_model *model, size_t index)
{
    return index < model->samples.count ? model->samples.at[index] : (tld_sample_record){0};
}

const tld_counter_record *tld_model_find_counter(const tld_model *model, uint16_t uid)
{
    return tld_counter_list_find(&model->counters, uid);
}
