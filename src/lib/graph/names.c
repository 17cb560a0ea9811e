/* Keeps the resolver's facts about each entity and event, to be looked up by GUID. */
#include <stdlib.h>
#include <tldecode/names.h>

#include "base/compiler.h"
#include "base/guid_map.h"
#include "base/packer.h"
#include "graph/resolver.h"

struct entity {
    tld_symbol name;
    tld_symbol type;
};

struct event {
    tld_symbol event_class;
    uint32_t entity; /* packed */
};

/* Set in a value of `by_guid` that counts among the events, not the entities. */
#define IS_EVENT 0x80000000U

struct tld_names {
    tld_resolver resolver;
    TLD_ARRAY(struct entity) entities; /* the first stands for every unknown one */
    TLD_ARRAY(struct event) events;
    tld_guid_map by_guid;
    tld_packer ids;
};

static tld_status take_property(void *user, tld_guid guid, tld_word key, tld_symbol value)
{
    tld_names *names = user;
    uint32_t number = tld_guid_map_get(&names->by_guid, guid);
    if ((key != TLD_WORD_NAME && key != TLD_WORD_TYPE) || number & IS_EVENT)
        return TLD_OK;
    if (!number) {
        number = (uint32_t)names->entities.count;
        if (number & IS_EVENT || !TLD_APPEND(names->entities, (struct entity){0}) ||
            !tld_guid_map_put(&names->by_guid, guid, number))
            return TLD_E_MEMORY;
    }
    struct entity *entity = &names->entities.at[number];
    tld_symbol *property = key == TLD_WORD_NAME ? &entity->name : &entity->type;
    if (!*property)
        *property = value;
    return TLD_OK;
}

static tld_status take_life(void *user, tld_guid entity, tld_guid guid, tld_symbol event_class)
{
    tld_names *names = user;
    if (tld_guid_map_get(&names->by_guid, guid) & IS_EVENT)
        return TLD_OK;
    const uint32_t number = (uint32_t)names->events.count;
    const struct event event = {event_class, tld_pack(&names->ids, entity)};
    const bool stored = !names->ids.failed && !(number & IS_EVENT) &&
                        TLD_APPEND(names->events, event) &&
                        tld_guid_map_put(&names->by_guid, guid, number | IS_EVENT);
    return stored ? TLD_OK : TLD_E_MEMORY;
}

tld_names *tld_names_new(void)
{
    static const tld_facts facts = {.property = take_property, .life = take_life};
    tld_names *names = calloc(1, sizeof *names);
    if (names && tld_resolver_init(&names->resolver, &facts, names) == TLD_OK &&
        TLD_APPEND(names->entities, (struct entity){0}))
        return names;
    tld_names_free(names);
    return NULL;
}

void tld_names_free(tld_names *names)
{
    if (!names)
        return;
    tld_resolver_free(&names->resolver);
    free(names->entities.at);
    free(names->events.at);
    tld_guid_map_free(&names->by_guid);
    tld_packer_free(&names->ids);
    free(names);
}

tld_status tld_names_attach(tld_names *names, tld_parser *parser)
{
    return tld_resolver_attach(&names->resolver, parser);
}

static const char *text_of(const tld_names *names, tld_symbol symbol)
{
    return tld_symbol_text(&names->resolver.symbols, symbol);
}

static const struct entity *find_entity(const tld_names *names, tld_guid guid)
{
    const uint32_t number = tld_guid_map_get(&names->by_guid, guid);
    return &names->entities.at[number & IS_EVENT ? 0 : number];
}

static const struct event *find_event(const tld_names *names, tld_guid guid)
{
    const uint32_t number = tld_guid_map_get(&names->by_guid, guid);
    return number & IS_EVENT ? &names->events.at[number & ~IS_EVENT] : NULL;
}

const char *tld_names_name(const tld_names *names, tld_guid guid)
{
    const tld_symbol name = find_entity(names, guid)->name;
    return text_of(names, name ? name : tld_symbols_find(&names->resolver.symbols, guid));
}

const char *tld_names_type(const tld_names *names, tld_guid entity)
{
    return text_of(names, find_entity(names, entity)->type);
}

const char *tld_names_class(const tld_names *names, tld_guid event)
{
    const struct event *found = find_event(names, event);
    return found ? text_of(names, found->event_class) : NULL;
}

const char *tld_names_describe(const tld_names *names, tld_guid guid)
{
    const uint32_t number = tld_guid_map_get(&names->by_guid, guid);
    if (!number)
        return text_of(names, tld_symbols_find(&names->resolver.symbols, guid));
    if (number & IS_EVENT)
        return text_of(names, names->events.at[number & ~IS_EVENT].event_class);
    const struct entity *entity = &names->entities.at[number];
    const char *name = text_of(names, entity->name);
    return name ? name : text_of(names, entity->type);
}

bool tld_names_entity(const tld_names *names, tld_guid event, tld_guid *entity)
{
    const struct event *found = find_event(names, event);
    if (found)
        *entity = tld_unpack(&names->ids, found->entity);
    return found != NULL;
}
