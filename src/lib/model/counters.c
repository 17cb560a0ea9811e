#include "model/counters.h"

#include <stdlib.h>

#include "base/compiler.h"

static tld_status add_counter(tld_counter_list *list, const char *category, tld_counter counter)
{
    counter.name = tld_arena_string(&list->text, counter.name);
    counter.description = tld_arena_string(&list->text, counter.description);
    counter.units = tld_arena_string(&list->text, counter.units);
    if (list->text.failed)
        return TLD_E_MEMORY;

    /* Stopping at a uid that is taken visits each only once, however the ranges overlap. */
    uint16_t uid = counter.uid;
    do {
        if (!TLD_APPEND(list->records, (tld_counter_record){uid, category, counter}) ||
            !tld_map_put(&list->by_uid, uid, (uint32_t)list->records.count))
            return TLD_E_MEMORY;
    } while (uid++ < counter.max_uid && !tld_map_get(&list->by_uid, uid));
    return TLD_OK;
}

tld_status tld_counter_list_add(void *user, const tld_counter_directory *directory)
{
    tld_counter_list *list = user;
    for (size_t i = 0; i < directory->category_count; i++) {
        const tld_category *category = &directory->categories[i];
        const char *name = NULL;
        for (size_t j = 0; j < category->counter_count; j++) {
            if (tld_map_get(&list->by_uid, category->counters[j].uid))
                continue;
            name = name ? name : tld_arena_string(&list->text, category->name);
            TLD_TRY(add_counter(list, name, category->counters[j]));
        }
    }
    return TLD_OK;
}

const tld_counter_record *tld_counter_list_find(const tld_counter_list *list, uint16_t uid)
{
    const uint32_t found = tld_map_get(&list->by_uid, uid);
    return found ? &list->records.at[found - 1] : NULL;
}

void tld_counter_list_free(tld_counter_list *list)
{
    free(list->records.at);
    tld_map_free(&list->by_uid);
    tld_arena_free(&list->text);
}
