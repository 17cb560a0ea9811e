#include "cut/anonymizer.h"

#include <string.h>

#include "base/text.h"
#include "check/guid_table.h"
#include "common/clock_labels.h"

enum use {
    AS_NAME = 1 << 0,
    AS_WORD = 1 << 1, /* a key, a role, a type, a class or its name: harmless if Arm NN's own */
    AS_FACT = 1 << 2  /* harmless whatever it says */
};

static const tld_symbols *symbols_of(const struct anonymizer *anonymizer)
{
    return &anonymizer->resolver.symbols;
}

static tld_status note_use(struct anonymizer *anonymizer, tld_symbol symbol, enum use use)
{
    const uint32_t uses = tld_map_get(&anonymizer->uses, symbol);
    return symbol && (uses & use || tld_map_put(&anonymizer->uses, symbol, uses | use))
               ? TLD_OK
               : TLD_E_MEMORY;
}

static tld_status note_use_of(struct anonymizer *anonymizer, tld_guid guid, enum use use)
{
    return note_use(anonymizer, tld_symbols_mention(symbols_of(anonymizer), guid), use);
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
static tld_status take_key(struct anonymizer *anonymizer, const tld_relationship *relationship)
{
    const tld_symbol key = tld_symbols_mention(symbols_of(anonymizer), relationship->attribute);
    if (relationship->type != TLD_RELATIONSHIP_LABEL ||
        !tld_same_text(tld_symbol_text(symbols_of(anonymizer), key), "parameters"))
        return note_use(anonymizer, key, AS_WORD);
    TLD_TRY(note_use(anonymizer, key, AS_FACT));
    return note_use_of(anonymizer, relationship->tail, AS_FACT);
}

/*
 * Up to Arm NN 20.05 a key is the tail of a second relationship, whose head is the first. Nothing
 * tells the two apart yet, so the first is noted too. Types are many, and not needed later.
 */
static tld_status take_old_key(struct anonymizer *anonymizer, const tld_relationship *relationship)
{
    const tld_symbol key = tld_symbols_mention(symbols_of(anonymizer), relationship->tail);
    const tld_word word = tld_symbol_word(symbols_of(anonymizer), key);
    if (word >= TLD_WORD_NAME && word <= TLD_WORD_PROCESS)
        TLD_TRY(note_use(anonymizer, key, AS_WORD));
    return key && (word > TLD_WORD_NAME ||
                   tld_map_put(&anonymizer->old_keys, relationship->head, key))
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
    pseudonyms_avoid(&((struct anonymizer *)user)->pseudonyms, label->value);
    return is_numbers_after(label->value, TLD_CLOCKS_LABEL)
               ? note_use_of(user, label->guid, AS_FACT)
               : TLD_OK;
}

static tld_status take_metadata(void *user, const tld_metadata *metadata)
{
    if (metadata->process)
        pseudonyms_avoid(&((struct anonymizer *)user)->pseudonyms, metadata->process);
    return TLD_OK;
}

tld_status anonymizer_attach(struct anonymizer *anonymizer, tld_parser *parser)
{
    static const tld_facts facts = {take_property, NULL, take_life};
    TLD_TRY(tld_resolver_init(&anonymizer->resolver, &facts, anonymizer));
    TLD_TRY(tld_resolver_attach(&anonymizer->resolver, parser));
    TLD_TRY(tld_parser_on_relationship(parser, take_relationship, anonymizer));
    TLD_TRY(tld_parser_on_event_class(parser, take_event_class, anonymizer));
    TLD_TRY(tld_parser_on_label(parser, take_label, anonymizer));
    return tld_parser_on_metadata(parser, take_metadata, anonymizer);
}

static uint32_t uses_of(const struct anonymizer *anonymizer, tld_guid guid)
{
    return tld_map_get(&anonymizer->uses, tld_symbols_find(symbols_of(anonymizer), guid));
}

static tld_word word_of(const struct anonymizer *anonymizer, tld_guid guid)
{
    return tld_symbol_word(symbols_of(anonymizer), tld_symbols_find(symbols_of(anonymizer), guid));
}

static bool is_harmless(const struct anonymizer *anonymizer, tld_guid guid)
{
    const uint32_t uses = uses_of(anonymizer, guid);
    return uses & AS_FACT || (word_of(anonymizer, guid) > TLD_WORD_OTHER && uses != AS_NAME);
}

/* It looks like a hash, but comes from a count, and so says nothing of the text. */
static tld_guid alias_of(struct anonymizer *anonymizer, tld_guid guid)
{
    uint32_t number = tld_map_get(&anonymizer->aliases, guid);
    if (!number) {
        number = (uint32_t)anonymizer->aliases.count + 1;
        anonymizer->failed |= !tld_map_put(&anonymizer->aliases, guid, number);
    }
    return tld_mix(number) | UINT64_C(1) << 63;
}

/* A backend may hash an entity's GUID from its name too, so this is for every GUID. */
static tld_guid public_guid(struct anonymizer *anonymizer, tld_guid guid)
{
    return guid_is_hash(guid) && !is_harmless(anonymizer, guid) ? alias_of(anonymizer, guid) : guid;
}

/* The GUID of the label that has this one's pseudonym. */
static tld_guid pseudonym_guid(struct anonymizer *anonymizer, tld_guid label)
{
    return is_harmless(anonymizer, label) ? alias_of(anonymizer, label)
                                          : public_guid(anonymizer, label);
}

static tld_status checked(const struct anonymizer *anonymizer, tld_status status)
{
    return anonymizer->failed || anonymizer->pseudonyms.failed ? TLD_E_MEMORY : status;
}

/* Of the other texts, only those stay that Arm NN or the tracer writes for every program. */
tld_status anonymize_metadata(struct anonymizer *anonymizer, tld_metadata metadata, tld_encoder *to)
{
    if (!tld_same_text(metadata.info, "ArmNN") &&
        !tld_same_text(metadata.info, "libtldecode-trace"))
        metadata.info = NULL;
    if (!is_numbers_after(metadata.software, "Armnn ") &&
        !is_numbers_after(metadata.software, TLD_TRACER_SOFTWARE))
        metadata.software = NULL;
    metadata.hardware = metadata.hardware ? "" : NULL;
    if (metadata.process)
        metadata.process = pseudonym_of(&anonymizer->pseudonyms, metadata.process);
    return checked(anonymizer, tld_encode_metadata(to, &metadata));
}

static tld_status encode_text(tld_guid guid, const char *text, tld_encoder *to)
{
    return text ? tld_encode_label(to, &(tld_label){guid, text, strlen(text)}) : TLD_E_MEMORY;
}

static tld_status encode_pseudonym(struct anonymizer *anonymizer, tld_guid label, const char *name,
                                   tld_encoder *to)
{
    const tld_guid guid = pseudonym_guid(anonymizer, label);
    return checked(anonymizer, encode_text(guid, pseudonym_of(&anonymizer->pseudonyms, name), to));
}

tld_status anonymize_label(struct anonymizer *anonymizer, tld_label label, tld_encoder *to)
{
    if (!is_harmless(anonymizer, label.guid))
        return encode_pseudonym(anonymizer, label.guid, label.value, to);
    /* Only its first text was judged. A damaged stream can give the GUID another. */
    const tld_symbol symbol = tld_symbols_find(symbols_of(anonymizer), label.guid);
    if (!tld_same_text(tld_symbol_text(symbols_of(anonymizer), symbol), label.value))
        return encode_text(label.guid, pseudonym_of(&anonymizer->pseudonyms, label.value), to);
    TLD_TRY(encode_text(label.guid, label.value, to));
    return uses_of(anonymizer, label.guid) & AS_NAME
               ? encode_pseudonym(anonymizer, label.guid, label.value, to)
               : TLD_OK;
}

tld_status anonymize_entity(struct anonymizer *anonymizer, tld_entity entity, tld_encoder *to)
{
    entity.guid = public_guid(anonymizer, entity.guid);
    return checked(anonymizer, tld_encode_entity(to, &entity));
}

tld_status anonymize_event_class(struct anonymizer *anonymizer, tld_event_class event_class,
                                 tld_encoder *to)
{
    event_class.guid = public_guid(anonymizer, event_class.guid);
    event_class.name_guid = public_guid(anonymizer, event_class.name_guid);
    return checked(anonymizer, tld_encode_event_class(to, &event_class));
}

tld_status anonymize_event(struct anonymizer *anonymizer, tld_event event, tld_encoder *to)
{
    event.guid = public_guid(anonymizer, event.guid);
    return checked(anonymizer, tld_encode_event(to, &event));
}

static bool gives_name(const struct anonymizer *anonymizer, const tld_relationship *relationship)
{
    const tld_symbol key = relationship->attribute != 0
                               ? tld_symbols_find(symbols_of(anonymizer), relationship->attribute)
                               : tld_map_get(&anonymizer->old_keys, relationship->guid);
    return relationship->type == TLD_RELATIONSHIP_LABEL &&
           tld_symbol_word(symbols_of(anonymizer), key) == TLD_WORD_NAME &&
           uses_of(anonymizer, relationship->tail) & AS_NAME;
}

/* Arm NN 20.02's own words need no declaration, but the pseudonym of one does. */
static tld_status declare_if_implied(struct anonymizer *anonymizer, tld_guid name, tld_encoder *to)
{
    const tld_symbol_entry *entry =
        tld_symbol_at(symbols_of(anonymizer), tld_symbols_find(symbols_of(anonymizer), name));
    return entry->declared || !entry->text ? TLD_OK
                                           : encode_pseudonym(anonymizer, name, entry->text, to);
}

tld_status anonymize_relationship(struct anonymizer *anonymizer, tld_relationship relationship,
                                  tld_encoder *to)
{
    const bool is_naming = gives_name(anonymizer, &relationship);
    if (is_naming)
        TLD_TRY(declare_if_implied(anonymizer, relationship.tail, to));
    relationship.tail = is_naming ? pseudonym_guid(anonymizer, relationship.tail)
                                  : public_guid(anonymizer, relationship.tail);
    relationship.guid = public_guid(anonymizer, relationship.guid);
    relationship.head = public_guid(anonymizer, relationship.head);
    relationship.attribute = public_guid(anonymizer, relationship.attribute);
    return checked(anonymizer, tld_encode_relationship(to, &relationship));
}

void anonymizer_free(struct anonymizer *anonymizer)
{
    tld_resolver_free(&anonymizer->resolver);
    tld_map_free(&anonymizer->uses);
    tld_map_free(&anonymizer->old_keys);
    tld_map_free(&anonymizer->aliases);
    pseudonyms_free(&anonymizer->pseudonyms);
}
