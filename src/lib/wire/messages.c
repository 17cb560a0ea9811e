/* Reads the messages of one packet by the stream's layout. */
#include "wire/decoder.h"

#include <inttypes.h>

/* Sizes include the declaration id. */
enum {
    ENTITY_SIZE = 12,
    EVENT_SIZE = 24,
    OLD_EVENT_SIZE = 28,
    RELATIONSHIP_SIZE = 40,
    OLD_RELATIONSHIP_SIZE = 32,
};

TLD_INLINE void read_argument(tld_cursor *in, const tld_slot *slot, tld_argument *argument)
{
    *argument = (tld_argument){.name = slot->name, .type = slot->type};
    if (slot->width == 0) {
        argument->text = tld_read_string(in, &argument->length);
        return;
    }
    argument->number = tld_read(in, slot->width);
    if (slot->type == 'i') {
        argument->integer = (int32_t)argument->number;
    } else if (slot->type == 'l') {
        argument->integer = (int64_t)argument->number;
    } else if (slot->type == 'F') {
        const uint32_t bits = (uint32_t)argument->number;
        memcpy(&argument->real, &bits, sizeof bits);
    }
}

/* Reads one message by its plan, which it returns; NULL if that cannot be done. */
static const tld_plan *read_message(const tld_layout *layout, tld_cursor *in,
                                    tld_argument *arguments)
{
    const tld_plan *plan = tld_layout_find(layout, tld_read32(in));
    if (!plan || !plan->readable)
        return NULL;
    for (size_t i = 0; i < plan->slot_count; i++)
        read_argument(in, &plan->slots[i], &arguments[i]);
    return in->failed ? NULL : plan;
}

/* A misread length can land on any zero byte, but true text has none before its end. */
static bool has_sound_text(const tld_plan *plan, const tld_argument *arguments)
{
    for (size_t i = 0; i < plan->slot_count; i++)
        if (arguments[i].text && strlen(arguments[i].text) != arguments[i].length)
            return false;
    return true;
}

bool tld_messages_fit(const tld_layout *layout, tld_cursor in, size_t count)
{
    tld_argument arguments[TLD_MAX_ARGUMENTS];
    for (; count > 0 && tld_remaining(&in) > 0; count--) {
        const tld_plan *plan = read_message(layout, &in, arguments);
        if (!plan || !has_sound_text(plan, arguments))
            return false;
    }
    return true;
}

static void explain(const tld_layout *layout, tld_cursor in, uint64_t offset, tld_fault *fault)
{
    const uint32_t id = tld_read32(&in);
    const tld_plan *plan = tld_layout_find(layout, id);
    if (!in.failed && !plan)
        tld_set_fault(fault, TLD_RULE_UNDECLARED_MESSAGE, offset,
                      "message id %" PRIu32 " is not in the timeline directory", id);
    else if (plan && !plan->readable)
        tld_set_fault(
            fault, TLD_RULE_UNDECLARED_MESSAGE, offset,
            "message id %" PRIu32 " has an argument of unknown type, and so of unknown size", id);
    else
        tld_set_fault(fault, TLD_RULE_BAD_PACKET, offset,
                      "a message is malformed or runs past the end of its packet");
}

/* Passes a message that was read by its plan to the callbacks for its kind. */
static tld_status emit_known(const tld_callbacks *callbacks, const tld_plan *plan,
                             const tld_argument *arguments)
{
    uint64_t field[TLD_MAX_FIELDS];
    tld_standard_fields(plan, arguments, field);

    switch (plan->kind) {
    case TLD_MESSAGE_LABEL: {
        const tld_argument *value = &arguments[plan->fields[1]];
        return tld_emit_label(callbacks, &(tld_label){field[0], value->text, value->length});
    }
    case TLD_MESSAGE_ENTITY:
        return tld_emit_entity(callbacks, &(tld_entity){field[0]});
    case TLD_MESSAGE_EVENT_CLASS:
        return tld_emit_event_class(
            callbacks, &(tld_event_class){field[0], field[1], plan->fields[1] != TLD_NO_FIELD});
    case TLD_MESSAGE_RELATIONSHIP:
        return tld_emit_relationship(
            callbacks, &(tld_relationship){(uint32_t)field[0], field[1], field[2], field[3],
                                           field[4], plan->fields[4] != TLD_NO_FIELD});
    case TLD_MESSAGE_EVENT:
        return tld_emit_event(callbacks, &(tld_event){field[0], field[1], field[2]});
    default:
        return TLD_OK;
    }
}

TLD_INLINE uint64_t word64(const uint8_t *message, size_t at)
{
    return tld_load64(message + at, false);
}

TLD_INLINE tld_status emit_relationship(const tld_callbacks *callbacks, const uint8_t *message,
                                        bool has_attribute)
{
    if (callbacks->relationship.count == 0)
        return TLD_OK;
    return tld_emit_relationship(callbacks,
                                 &(tld_relationship){
                                     .type = tld_load32(message + 4, false),
                                     .guid = word64(message, 8),
                                     .head = word64(message, 16),
                                     .tail = word64(message, 24),
                                     .attribute = has_attribute ? word64(message, 32) : 0,
                                     .has_attribute = has_attribute,
                                 });
}

TLD_INLINE tld_status emit_event(const tld_callbacks *callbacks, const uint8_t *message,
                                 size_t size)
{
    if (callbacks->event.count == 0)
        return TLD_OK;
    return tld_emit_event(
        callbacks,
        &(tld_event){
            .timestamp = word64(message, 4),
            .thread_id = size == EVENT_SIZE ? tld_load32(message + 12, false) : word64(message, 12),
            .guid = word64(message, size - 8),
        });
}

/*
 * The fast path: delivers little-endian messages for as long as they have a known shape. Each
 * branch steps by a constant, so the processor need not wait for one message to find the next.
 */
static tld_status deliver_shaped(tld_decoder *decoder, tld_cursor *in, uint64_t end_offset)
{
    const tld_callbacks *callbacks = &decoder->callbacks;
    const uint8_t *shapes = decoder->stream.layout.shapes;
    const uint8_t *end = in->end;
    size_t left = tld_remaining(in);
    uint64_t count = 0;
    tld_status status = TLD_OK;

    for (; left >= ENTITY_SIZE && status == TLD_OK; count++) {
        const uint8_t *message = end - left;
        const uint32_t id = tld_load32(message, false);
        const unsigned shape = id < TLD_SHAPED_IDS ? shapes[id] : TLD_SHAPE_ANY;
        decoder->offset = end_offset - left;
        if (shape == TLD_SHAPE_RELATIONSHIP && left >= RELATIONSHIP_SIZE) {
            left -= RELATIONSHIP_SIZE;
            status = emit_relationship(callbacks, message, true);
        } else if (shape == TLD_SHAPE_EVENT && left >= EVENT_SIZE) {
            left -= EVENT_SIZE;
            status = emit_event(callbacks, message, EVENT_SIZE);
        } else if (shape == TLD_SHAPE_ENTITY) {
            left -= ENTITY_SIZE;
            status = tld_emit_entity(callbacks, &(tld_entity){word64(message, 4)});
        } else if (shape == TLD_SHAPE_OLD_RELATIONSHIP && left >= OLD_RELATIONSHIP_SIZE) {
            left -= OLD_RELATIONSHIP_SIZE;
            status = emit_relationship(callbacks, message, false);
        } else if (shape == TLD_SHAPE_OLD_EVENT && left >= OLD_EVENT_SIZE) {
            left -= OLD_EVENT_SIZE;
            status = emit_event(callbacks, message, OLD_EVENT_SIZE);
        } else {
            break;
        }
    }
    decoder->stream.info.messages += count;
    in->at = end - left;
    return status;
}

tld_status tld_deliver_messages(tld_decoder *decoder, tld_cursor in, uint64_t offset,
                                tld_fault *fault)
{
    const tld_layout *layout = &decoder->stream.layout;
    const uint64_t end_offset = offset + tld_remaining(&in);
    for (;;) {
        if (!in.big_endian && decoder->callbacks.message.count == 0)
            TLD_TRY(deliver_shaped(decoder, &in, end_offset));
        if (tld_remaining(&in) == 0)
            return TLD_OK;

        const tld_cursor start = in;
        decoder->offset = end_offset - tld_remaining(&in);
        const tld_plan *plan = read_message(layout, &in, decoder->arguments);
        if (!plan) {
            explain(layout, start, decoder->offset, fault);
            return TLD_OK;
        }
        decoder->stream.info.messages++;
        const tld_wire_message wire = {{&plan->declaration, decoder->arguments, plan->slot_count},
                                       plan,
                                       {start.at, (size_t)(in.at - start.at)}};
        TLD_TRY(tld_emit_message(&decoder->callbacks, &wire.message));
        TLD_TRY(emit_known(&decoder->callbacks, plan, decoder->arguments));
    }
}
