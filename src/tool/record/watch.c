#include "record/watch.h"

enum {
    RUNNING = 1,
    OVER,
    MOST_REMEMBERED = 1 << 14
};

/* Keeps those that are running; or so many as leave room, if ends have been lost all along. */
static tld_status forget_past_inferences(struct watch *watch)
{
    tld_map all = watch->inferences;
    bool stored = true;
    watch->inferences = (tld_map){0};
    for (size_t i = 0; i <= all.mask && stored; i++)
        if (all.slots[i].value == RUNNING && watch->inferences.count < MOST_REMEMBERED / 2)
            stored = tld_map_put(&watch->inferences, all.slots[i].key, RUNNING);
    tld_map_free(&all);
    return stored ? TLD_OK : TLD_E_MEMORY;
}

static tld_status take_property(void *user, tld_guid entity, tld_word key, tld_symbol value)
{
    struct watch *watch = user;
    const tld_word type =
        key == TLD_WORD_TYPE ? tld_symbol_word(&watch->resolver.symbols, value) : TLD_WORD_OTHER;
    watch->networks += type == TLD_WORD_NETWORK;
    if (type != TLD_WORD_INFERENCE)
        return TLD_OK;
    watch->started++;
    if (watch->inferences.count >= MOST_REMEMBERED)
        TLD_TRY(forget_past_inferences(watch));
    return tld_map_put(&watch->inferences, entity, RUNNING) ? TLD_OK : TLD_E_MEMORY;
}

static tld_status take_life(void *user, tld_guid entity, tld_guid event, tld_symbol event_class)
{
    struct watch *watch = user;
    (void)event;
    if (tld_symbol_word(&watch->resolver.symbols, event_class) != TLD_WORD_END ||
        tld_map_get(&watch->inferences, entity) != RUNNING)
        return TLD_OK;
    watch->finished++;
    return tld_map_put(&watch->inferences, entity, OVER) ? TLD_OK : TLD_E_MEMORY;
}

tld_status watch_attach(struct watch *watch, tld_parser *parser)
{
    static const tld_facts facts = {.property = take_property, .life = take_life};
    TLD_TRY(tld_resolver_init(&watch->resolver, &facts, watch));
    return tld_resolver_attach(&watch->resolver, parser);
}

void watch_free(struct watch *watch)
{
    tld_resolver_free(&watch->resolver);
    tld_map_free(&watch->inferences);
}
