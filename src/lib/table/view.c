#include "table/view.h"

#include <stdlib.h>

#include "table/cell.h"

tld_view *tld_view_new(const tld_schema *schema)
{
    tld_view *view = schema->column_count <= TLD_MAX_COLUMNS ? calloc(1, sizeof *view) : NULL;
    if (!view)
        return NULL;
    view->schema = schema;
    view->limit = SIZE_MAX;
    for (; view->column_count < schema->column_count; view->column_count++)
        view->columns[view->column_count] = (uint8_t)view->column_count;
    return view;
}

void tld_view_free(tld_view *view)
{
    if (!view)
        return;
    free(view->conditions.at);
    tld_arena_free(&view->text);
    free(view);
}

size_t tld_heading_length(const tld_column *column)
{
    const size_t length = strlen(column->name);
    return length > 3 && strcmp(column->name + length - 3, "_ns") == 0 ? length - 3 : length;
}

/* A column answers to its heading too, since that is what people have seen. */
static tld_status find_column(const tld_schema *schema, const char *name, size_t length,
                              size_t *index)
{
    for (*index = 0; *index < schema->column_count; ++*index) {
        const tld_column *column = &schema->columns[*index];
        if (strncmp(column->name, name, length) == 0 &&
            (!column->name[length] || length == tld_heading_length(column)))
            return TLD_OK;
    }
    return TLD_E_UNKNOWN;
}

tld_status tld_view_select(tld_view *view, const char *column)
{
    size_t index;
    TLD_TRY(find_column(view->schema, column, strlen(column), &index));
    if (!view->chosen)
        view->column_count = 0;
    view->chosen = true;
    if (tld_wants(tld_view_printed(view), (unsigned)index))
        return TLD_E_INVALID;
    view->columns[view->column_count++] = (uint8_t)index;
    return TLD_OK;
}

tld_status tld_view_where(tld_view *view, const char *condition)
{
    char *text = tld_arena_string(&view->text, condition + strspn(condition, " "));
    if (!text)
        return TLD_E_MEMORY;
    const size_t length = strcspn(text, " " TLD_OPERATOR_LETTERS);
    tld_condition parsed;
    TLD_TRY(find_column(view->schema, text, length, &parsed.column));
    parsed.type = view->schema->columns[parsed.column].type;
    if (!tld_parse_condition(&parsed, text + length + strspn(text + length, " ")))
        return TLD_E_INVALID;
    return TLD_APPEND(view->conditions, parsed) ? TLD_OK : TLD_E_MEMORY;
}

tld_status tld_view_sort(tld_view *view, const char *key)
{
    if (view->key_count == TLD_MAX_COLUMNS)
        return TLD_E_LIMIT;
    tld_sort_key *added = &view->keys[view->key_count];
    added->descending = *key == '-';
    key += added->descending;
    TLD_TRY(find_column(view->schema, key, strlen(key), &added->column));
    view->key_count++;
    return TLD_OK;
}

void tld_view_limit(tld_view *view, size_t rows)
{
    view->limit = rows;
}

uint32_t tld_view_printed(const tld_view *view)
{
    uint32_t set = 0;
    for (size_t i = 0; i < view->column_count; i++)
        set |= 1U << view->columns[i];
    return set;
}

uint32_t tld_view_tested(const tld_view *view)
{
    uint32_t set = 0;
    for (size_t i = 0; i < view->conditions.count; i++)
        set |= 1U << view->conditions.at[i].column;
    for (size_t i = 0; i < view->key_count; i++)
        set |= 1U << view->keys[i].column;
    return set;
}
