#include "tables/table.h"

#include <stdlib.h>

#include "base/number.h"

static uint32_t named_columns(const struct table *table)
{
    uint32_t set = 0;
    for (size_t i = 0; i < table->schema.column_count; i++)
        set |= table->schema.columns[i].flags & NAMED ? 1U << i : 0;
    return set;
}

unsigned table_needs(const struct table *table, uint32_t columns)
{
    return table->needs | (named_columns(table) & columns ? NEED_NAMES : 0);
}

static void fetch(const void *source, size_t row, uint32_t wanted, tld_cell *cells)
{
    const struct rows *rows = source;
    rows->table->fill(rows, row, cells);
    if (rows->named & wanted)
        rows->table->fill_names(rows, row, cells);
}

tld_status rows_open(struct rows *rows, const struct table *table, const struct results *from,
                     bool brief)
{
    *rows = (struct rows){
        *from, table, {0, fetch, rows}, .named = named_columns(table), .brief = brief};
    if (table->needs & TLD_RECORD_ALL && !from->run->model)
        return TLD_OK; /* an imported run has no records */
    if (!table->list) {
        rows->all.count = tld_model_count(from->run->model, (enum tld_record_kind)table->needs);
        return TLD_OK;
    }
    const tld_status status = table->list(rows);
    if (status != TLD_OK) {
        (void)rows_close(rows);
        *rows = (struct rows){*from, table};
    }
    return status;
}

tld_status rows_close(struct rows *rows)
{
    const bool failed = rows->text.failed;
    free(rows->ids);
    free(rows->items);
    free((void *)rows->numbers.at);
    tld_map_free(&rows->number_places);
    tld_arena_free(&rows->text);
    return failed ? TLD_E_MEMORY : TLD_OK;
}

tld_status rows_list(struct rows *rows, size_t count,
                     bool (*keep)(const tld_profile *profile, tld_id id))
{
    rows->ids = calloc(count + 1, sizeof *rows->ids);
    for (tld_id id = 0; rows->ids && id < count; id++)
        if (!keep || keep(rows->from.run->profile, id))
            rows->ids[rows->all.count++] = id;
    return rows->ids ? TLD_OK : TLD_E_MEMORY;
}

const char *rows_number_text(const struct rows *rows, uint32_t number)
{
    const uint32_t place = tld_map_get(&rows->number_places, number);
    if (place)
        return rows->numbers.at[place - 1];
    struct rows *cache = (struct rows *)rows;
    char *text = tld_arena_alloc(&cache->text, 1, TLD_NUMBER_SIZE);
    cache->text.failed |=
        !text || !TLD_APPEND(cache->numbers, text) ||
        !tld_map_put(&cache->number_places, number, (uint32_t)cache->numbers.count);
    if (text)
        (void)tld_format_number(text, number);
    return text;
}
