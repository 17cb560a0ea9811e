#include "record/watch.h"

static tld_status take_property(void *user, tld_guid entity, tld_word key, tld_symbol value)
{
    struct watch *watch = user;
    const tld_word type =
        key == TLD_WORD_TYPE ? tld_symbol_word(&watch->resolver.symbols, value) : TLD_WORD_OTHER;
    watch->networks += type == TLD_WORD_NETWORK;
    if (type != TLD_WORD_INFERENCE)
        return TLD_OK;
    watch->started++;
    return tld_map_put(&watch->inferences, entity, true) ? TLD_OK : TLD_E_MEMORY;
}

static tld_status take_life(void *user, tld_guid entity, tld_guid event, tld_symbol event_class)
{
    struct watch *watch = user;
    (void)event;
    watch->finished += tld_symbol_word(&watch->resolver.symbols, event_class) == TLD_WORD_END &&
                       tld_map_get(&watch->inferences, entity);
    return TLD_OK;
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
