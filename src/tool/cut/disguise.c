#include "cut/disguise.h"

#include <string.h>

#include "base/text.h"
#include "check/guid_table.h"
#include "common/clock_labels.h"

enum use {
    AS_NAME = 1 << 0,
    AS_WORD = 1 << 1, /* a key, a role, a type, a class or its name: harmless if Arm NN's own */
    AS_FACT = 1 << 2  /* harmless whatever it says */
};

static const tld_symbols *symbols_of(const struct disguise *disguise)
{
    return &disguise->resolver.symbols;
}

static tld_status note_use(struct disguise *disguise, tld_symbol symbol, enum use use)
{
    const uint32_t uses = tld_map_get(&disguise->uses, symbol);
    return symbol && (uses & use || tld_map_put(&disguise->uses, symbol, uses | use))
               ? TLD_OK
               : TLD_E_MEMORY;
}

static tld_status note_use_of(struct disguise *disguise, tld_guid guid, enum use use)
{
    return note_use(disguise, tld_symbols_mention(symbols_of(disguise), guid), use);
}

static tld_status take_property(void *user, tld_guid entity, tld_word key, tld_symbol value)
{
    (void)entity;
    if (key == TLD_WORD_NAME)
        return note_use(user, value, AS_NAME);
    if (key == TLD_WORD_TYPE)
        return note_use(user, value, AS_WORD);
    const bool is_fact =
        key == TLD_WORD_BACKEND || key == TLD_WORD_PROCESS || key >= TLD_WORD_OPERATOR;
    return is_fact ? note_use(user, value, AS_FACT) : TLD_OK;
}

static tld_status take_life(void *user, tld_guid entity, tld_guid event, tld_symbol event_class)
{
    (void)entity;
    (void)event;
    return event_class ? note_use(user, event_class, AS_WORD) : TLD_OK;
}

/* `record --inject` writes this key too, though no table reads it. */
static tld_status take_key(struct disguise *disguise, const tld_relationship *relationship)
{
    const tld_symbol key = tld_symbols_mention(symbols_of(disguise), relationship->attribute);
    if (relationship->type != TLD_RELATIONSHIP_LABEL ||
        !tld_same_text(tld_symbol_text(symbols_of(disguise), key), "parameters"))
        return note_use(disguise, key, AS_WORD);
    TLD_TRY(note_use(disguise, key, AS_FACT));
    return note_use_of(disguise, relationship->tail, AS_FACT);
}

/*
 * Up to Arm NN 20.05 a key is the tail of a second relationship, whose head is the first. Nothing
 * tells the two apart yet, so the first is noted too. Types are many, and not needed later.
 */
static tld_status take_old_key(struct disguise *disguise, const tld_relationship *relationship)
{
    const tld_symbol key = tld_symbols_mention(symbols_of(disguise), relationship->tail);
    const tld_word word = tld_symbol_word(symbols_of(disguise), key);
    if (word >= TLD_WORD_NAME && word <= TLD_WORD_PROCESS)
        TLD_TRY(note_use(disguise, key, AS_WORD));
    return key && (word > TLD_WORD_NAME ||
                   tld_map_put(&disguise->old_keys, relationship->head, key))
               ? TLD_OK
               : TLD_E_MEMORY;
}

static tld_status take_relationship(void *user, const tld_relationship *relationship)
{
    if (relationship->attribute != 0)
        return take_key(user, relationship);
    return relationship->type == TLD_RELATIONSHIP_LABEL ? take_old_key(user, relationship) : TLD_OK;
}

static tld_status take_event_class(void *user, const tld_event_class *event_class)
{
    return event_class->has_name ? note_use_of(user, event_class->name_guid, AS_WORD) : TLD_OK;
}

static bool is_numbers_after(const char *text, const char *start)
{
    const size_t length = strlen(start);
    return text && strncmp(text, start, length) == 0 &&
           !text[length + strspn(text + length, "0123456789. ")];
}

/* A trace's readings of the clocks are only times. Its boot id names a machine, and goes. */
static tld_status take_label(void *user, const tld_label *label)
{
    pseudonyms_avoid(&((struct disguise *)user)->pseudonyms, label->value);
    return is_numbers_after(label->value, TLD_CLOCKS_LABEL)
               ? note_use_of(user, label->guid, AS_FACT)
               : TLD_OK;
}

static tld_status take_metadata(void *user, const tld_metadata *metadata)
{
    if (metadata->process)
        pseudonyms_avoid(&((struct disguise *)user)->pseudonyms, metadata->process);
    return TLD_OK;
}

tld_status disguise_attach(struct disguise *disguise, tld_parser *parser)
{
    static const tld_facts facts = {take_property, NULL, take_life};
    TLD_TRY(tld_resolver_init(&disguise->resolver, &facts, disguise));
    TLD_TRY(tld_resolver_attach(&disguise->resolver, parser));
    TLD_TRY(tld_parser_on_relationship(parser, take_relationship, disguise));
    TLD_TRY(tld_parser_on_event_class(parser, take_event_class, disguise));
    TLD_TRY(tld_parser_on_label(parser, take_label, disguise));
    return tld_parser_on_metadata(parser, take_metadata, disguise);
}

static uint32_t uses_of(const struct disguise *disguise, tld_guid guid)
{
    return tld_map_get(&disguise->uses, tld_symbols_find(symbols_of(disguise), guid));
}

static tld_word word_of(const struct disguise *disguise, tld_guid guid)
{
    return tld_symbol_word(symbols_of(disguise), tld_symbols_find(symbols_of(disguise), guid));
}

static bool is_harmless(const struct disguise *disguise, tld_guid guid)
{
    const uint32_t uses = uses_of(disguise, guid);
    return uses & AS_FACT || (word_of(disguise, guid) > TLD_WORD_OTHER && uses != AS_NAME);
}

/* It looks like a hash, but comes from a count, and so says nothing of the text. */
static tld_guid alias_of(struct disguise *disguise, tld_guid guid)
{
    uint32_t number = tld_map_get(&disguise->aliases, guid);
    if (!number) {
        number = (uint32_t)disguise->aliases.count + 1;
        disguise->failed |= !tld_map_put(&disguise->aliases, guid, number);
    }
    return tld_mix(number) | UINT64_C(1) << 63;
}

/* A backend may hash an entity's GUID from its name too, so this is for every GUID. */
static tld_guid hidden(struct disguise *disguise, tld_guid guid)
{
    return guid_is_hash(guid) && !is_harmless(disguise, guid) ? alias_of(disguise, guid) : guid;
}

/* The GUID of the label that has this one's pseudonym. */
static tld_guid hidden_name(struct disguise *disguise, tld_guid label)
{
    return is_harmless(disguise, label) ? alias_of(disguise, label) : hidden(disguise, label);
}

static tld_status checked(const struct disguise *disguise, tld_status status)
{
    return disguise->failed || disguise->pseudonyms.failed ? TLD_E_MEMORY : status;
}

/* Of the other texts, only those stay that Arm NN or the tracer writes for every program. */
tld_status disguise_metadata(struct disguise *disguise, tld_metadata metadata, tld_encoder *to)
{
    if (!tld_same_text(metadata.info, "ArmNN") &&
        !tld_same_text(metadata.info, "libtldecode-trace"))
        metadata.info = NULL;
    if (!is_numbers_after(metadata.software, "Armnn ") &&
        !is_numbers_after(metadata.software, TLD_TRACER_SOFTWARE))
        metadata.software = NULL;
    metadata.hardware = metadata.hardware ? "" : NULL;
    if (metadata.process)
        metadata.process = pseudonym_of(&disguise->pseudonyms, metadata.process);
    return checked(disguise, tld_encode_metadata(to, &metadata));
}

static tld_status encode_text(tld_guid guid, const char *text, tld_encoder *to)
{
    return text ? tld_encode_label(to, &(tld_label){guid, text, strlen(text)}) : TLD_E_MEMORY;
}

static tld_status encode_pseudonym(struct disguise *disguise, tld_guid label, const char *name,
                                   tld_encoder *to)
{
    const tld_guid guid = hidden_name(disguise, label);
    return checked(disguise, encode_text(guid, pseudonym_of(&disguise->pseudonyms, name), to));
}

tld_status disguise_label(struct disguise *disguise, tld_label label, tld_encoder *to)
{
    if (!is_harmless(disguise, label.guid))
        return encode_pseudonym(disguise, label.guid, label.value, to);
    /* Only its first text was judged. A damaged stream can give the GUID another. */
    const tld_symbol symbol = tld_symbols_find(symbols_of(disguise), label.guid);
    if (!tld_same_text(tld_symbol_text(symbols_of(disguise), symbol), label.value))
        return encode_text(label.guid, pseudonym_of(&disguise->pseudonyms, label.value), to);
    TLD_TRY(encode_text(label.guid, label.value, to));
    return uses_of(disguise, label.guid) & AS_NAME
               ? encode_pseudonym(disguise, label.guid, label.value, to)
               : TLD_OK;
}

tld_status disguise_entity(struct disguise *disguise, tld_entity entity, tld_encoder *to)
{
    entity.guid = hidden(disguise, entity.guid);
    return checked(disguise, tld_encode_entity(to, &entity));
}

tld_status disguise_event_class(struct disguise *disguise, tld_event_class event_class,
                                tld_encoder *to)
{
    event_class.guid = hidden(disguise, event_class.guid);
    event_class.name_guid = hidden(disguise, event_class.name_guid);
    return checked(disguise, tld_encode_event_class(to, &event_class));
}

tld_status disguise_event(struct disguise *disguise, tld_event event, tld_encoder *to)
{
    event.guid = hidden(disguise, event.guid);
    return checked(disguise, tld_encode_event(to, &event));
}

static bool gives_name(const struct disguise *disguise, const tld_relationship *relationship)
{
    const tld_symbol key = relationship->attribute != 0
                               ? tld_symbols_find(symbols_of(disguise), relationship->attribute)
                               : tld_map_get(&disguise->old_keys, relationship->guid);
    return relationship->type == TLD_RELATIONSHIP_LABEL &&
           tld_symbol_word(symbols_of(disguise), key) == TLD_WORD_NAME &&
           uses_of(disguise, relationship->tail) & AS_NAME;
}

/* Arm NN 20.02's own words need no declaration, but the pseudonym of one does. */
static tld_status declare_if_implied(struct disguise *disguise, tld_guid name, tld_encoder *to)
{
    const tld_symbol_entry *entry =
        tld_symbol_at(symbols_of(disguise), tld_symbols_find(symbols_of(disguise), name));
    return entry->declared || !entry->text ? TLD_OK
                                           : encode_pseudonym(disguise, name, entry->text, to);
}

tld_status disguise_relationship(struct disguise *disguise, tld_relationship relationship,
                                 tld_encoder *to)
{
    const bool is_naming = gives_name(disguise, &relationship);
    if (is_naming)
        TLD_TRY(declare_if_implied(disguise, relationship.tail, to));
    relationship.tail =
        is_naming ? hidden_name(disguise, relationship.tail) : hidden(disguise, relationship.tail);
    relationship.guid = hidden(disguise, relationship.guid);
    relationship.head = hidden(disguise, relationship.head);
    relationship.attribute = hidden(disguise, relationship.attribute);
    return checked(disguise, tld_encode_relationship(to, &relationship));
}

void disguise_free(struct disguise *disguise)
{
    tld_resolver_free(&disguise->resolver);
    tld_map_free(&disguise->uses);
    tld_map_free(&disguise->old_keys);
    tld_map_free(&disguise->aliases);
    pseudonyms_free(&disguise->pseudonyms);
}
