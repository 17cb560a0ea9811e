/* Writes messages by their plans, and gathers them into packets. */
#include <string.h>
#include <tldecode/parser.h>

#include "base/compiler.h"
#include "wire/cursor.h"
#include "wire/emitter.h"

static void emit_argument(tld_encoder *encoder, const tld_slot *slot, const tld_argument *argument)
{
    uint32_t bits;
    switch (slot->type) {
    case 's':
        tld_write_string(encoder, argument->text, argument->text ? argument->length : 0);
        break;
    case 'i':
        if (argument->integer < INT32_MIN || argument->integer > INT32_MAX)
            tld_encoder_fail(encoder, TLD_E_INVALID);
        tld_write32(encoder, (uint32_t)argument->integer);
        break;
    case 'l':
        tld_write_integer(encoder, (uint64_t)argument->integer, 8);
        break;
    case 'F':
        memcpy(&bits, &argument->real, sizeof bits);
        tld_write32(encoder, bits);
        break;
    default:
        tld_write_integer(encoder, argument->number, slot->width);
    }
}

static uint64_t message_size(const tld_plan *plan, const tld_argument *arguments)
{
    uint64_t size = 4;
    for (size_t i = 0; i < plan->slot_count; i++) {
        const unsigned width = plan->slots[i].width;
        size += width ? width
                      : 4 + tld_padded(arguments[i].text ? (uint64_t)arguments[i].length + 1 : 1);
    }
    return size;
}

static tld_status emit_message(tld_encoder *encoder, const tld_plan *plan,
                               const tld_argument *arguments)
{
    if (!plan->readable)
        return TLD_E_INVALID;
    const uint64_t size = message_size(plan, arguments);
    if (size >= TLD_MAX_PACKET - 4)
        return TLD_E_LIMIT;

    const size_t start = encoder->out.count;
    const bool fits =
        encoder->packet_open && start - encoder->packet_start + size <= TLD_USUAL_PACKET;
    if (!fits) {
        encoder->packet_start = tld_begin_packet(encoder, tld_packet_word(TLD_PACKET_MESSAGES));
        if (encoder->numbered)
            tld_write32(encoder, encoder->sequence);
    }
    tld_write32(encoder, plan->declaration.id);
    for (size_t i = 0; i < plan->slot_count; i++)
        emit_argument(encoder, &plan->slots[i], &arguments[i]);
    TLD_TRY(tld_settle(encoder, start));
    encoder->sequence += !fits;
    encoder->packet_open = true;
    return TLD_OK;
}

tld_status tld_encode_message(tld_encoder *encoder, uint32_t id, const tld_argument *arguments,
                              size_t count)
{
    const tld_plan *plan = tld_layout_find(&encoder->layout, id);
    if (!plan)
        return TLD_E_UNKNOWN;
    return count == plan->slot_count ? emit_message(encoder, plan, arguments) : TLD_E_INVALID;
}

/*
 * The fast path: a message that has this shape, whose fields have these widths, into a packet that
 * is open and has room for it. With constant widths the loop becomes a store for each field.
 */
TLD_INLINE bool append_shaped(tld_encoder *encoder, tld_message_kind kind, tld_shape shape,
                              const uint8_t widths[TLD_MAX_FIELDS], const uint64_t *fields)
{
    enum {
        LARGEST = 4 + TLD_MAX_FIELDS * 8
    };
    if (!encoder->known[kind])
        return false;
    const uint32_t id = encoder->layout.plans.at[encoder->known[kind] - 1].declaration.id;
    tld_bytes *out = &encoder->out;
    if (id >= TLD_SHAPED_IDS || encoder->layout.shapes[id] != shape || !encoder->packet_open ||
        out->count - encoder->packet_start + LARGEST > TLD_USUAL_PACKET ||
        out->capacity - out->count < LARGEST)
        return false;

    const bool big_endian = encoder->big_endian;
    uint8_t *at = out->at + out->count;
    tld_store(at, id, 4, big_endian);
    at += 4;
#pragma GCC unroll 5
    for (size_t i = 0; i < TLD_MAX_FIELDS; i++) {
        if (widths[i] == 4 && fields[i] > INT32_MAX)
            return false;
        if (widths[i])
            tld_store(at, fields[i], widths[i], big_endian);
        at += widths[i];
    }
    out->count = (size_t)(at - out->at);
    return true;
}

/* `fields` are in the standard order; `label` gives the only one that is text. */
static tld_status encode_known(tld_encoder *encoder, tld_message_kind kind,
                               const uint64_t fields[TLD_MAX_FIELDS], const tld_label *label)
{
    if (!encoder->known[kind])
        return TLD_E_UNKNOWN;
    const tld_plan *plan = &encoder->layout.plans.at[encoder->known[kind] - 1];
    tld_argument arguments[TLD_MAX_ARGUMENTS];
    memset(arguments, 0, plan->slot_count * sizeof arguments[0]);
    for (size_t i = 0; i < TLD_MAX_FIELDS; i++)
        if (plan->fields[i] != TLD_NO_FIELD)
            arguments[plan->fields[i]] = (tld_argument){
                .number = fields[i],
                .integer = (int64_t)fields[i],
                .text = label ? label->value : NULL,
                .length = label ? label->length : 0,
            };
    return emit_message(encoder, plan, arguments);
}

tld_status tld_encode_label(tld_encoder *encoder, const tld_label *label)
{
    const uint64_t fields[TLD_MAX_FIELDS] = {label->guid};
    return encode_known(encoder, TLD_MESSAGE_LABEL, fields, label);
}

tld_status tld_encode_entity(tld_encoder *encoder, const tld_entity *entity)
{
    const uint64_t fields[TLD_MAX_FIELDS] = {entity->guid};
    static const uint8_t widths[TLD_MAX_FIELDS] = {8};
    return append_shaped(encoder, TLD_MESSAGE_ENTITY, TLD_SHAPE_ENTITY, widths, fields)
               ? TLD_OK
               : encode_known(encoder, TLD_MESSAGE_ENTITY, fields, NULL);
}

tld_status tld_encode_event_class(tld_encoder *encoder, const tld_event_class *event_class)
{
    const uint64_t fields[TLD_MAX_FIELDS] = {event_class->guid, event_class->name_guid};
    return encode_known(encoder, TLD_MESSAGE_EVENT_CLASS, fields, NULL);
}

tld_status tld_encode_event(tld_encoder *encoder, const tld_event *event)
{
    const uint64_t fields[TLD_MAX_FIELDS] = {event->timestamp, event->thread_id, event->guid};
    static const uint8_t widths[TLD_MAX_FIELDS] = {8, 4, 8};
    return append_shaped(encoder, TLD_MESSAGE_EVENT, TLD_SHAPE_EVENT, widths, fields)
               ? TLD_OK
               : encode_known(encoder, TLD_MESSAGE_EVENT, fields, NULL);
}

tld_status tld_encode_relationship(tld_encoder *encoder, const tld_relationship *relationship)
{
    const uint64_t fields[TLD_MAX_FIELDS] = {relationship->type, relationship->guid,
                                             relationship->head, relationship->tail,
                                             relationship->attribute};
    static const uint8_t widths[TLD_MAX_FIELDS] = {4, 8, 8, 8, 8};
    return append_shaped(encoder, TLD_MESSAGE_RELATIONSHIP, TLD_SHAPE_RELATIONSHIP, widths, fields)
               ? TLD_OK
               : encode_known(encoder, TLD_MESSAGE_RELATIONSHIP, fields, NULL);
}
