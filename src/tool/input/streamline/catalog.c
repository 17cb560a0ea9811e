#include "input/streamline/catalog.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "input/streamline/xml.h"

static bool is_armnn_type(const char *type)
{
    return tld_starts_with(type, "ArmNN_") && strlen(type) <= LONGEST_COUNTER_TEXT;
}

/* Finds or adds an entry. */
static tld_status entry_for(struct catalog *catalog, const char *type, size_t *index,
                            struct error *error)
{
    for (*index = 0; *index < catalog->entries.count; ++*index)
        if (strcmp(catalog->entries.at[*index].type, type) == 0)
            return TLD_OK;
    if (*index == MOST_COUNTERS)
        return error_set(error, "it has more than %d Arm NN counters", MOST_COUNTERS);
    type = tld_arena_string(&catalog->text, type);
    const struct catalog_entry entry = {
        .type = type,
        .category = "ArmNN",
        .counter = {.multiplier = 1, .name = type, .description = ""},
    };
    return type && TLD_APPEND(catalog->entries, entry) ? TLD_OK : TLD_E_MEMORY;
}

static tld_status take_counter(void *user, const char *element, const char **attributes)
{
    struct catalog *catalog = user;
    const char *type = xml_attribute(attributes, "type");
    const char *key = xml_attribute(attributes, "key");
    if (strcmp(element, "counter") != 0 || !is_armnn_type(type))
        return TLD_OK;
    char *end = NULL;
    const uint64_t number = key ? strtoull(key, &end, 16) : 0;
    if (number == 0 || *end)
        return error_set(&catalog->captured.error, "a counter has no sound key");
    size_t index;
    TLD_TRY(entry_for(catalog, type, &index, &catalog->captured.error));
    if (!catalog->entries.at[index].is_captured && !TLD_APPEND(catalog->key_order, index))
        return TLD_E_MEMORY;
    catalog->entries.at[index].is_captured = true;
    return tld_map_put(&catalog->by_key, number, (uint32_t)index + 1) ? TLD_OK : TLD_E_MEMORY;
}

static const char *text_or(struct catalog *catalog, const char **attributes, const char *name,
                           const char *otherwise)
{
    const char *text = xml_attribute(attributes, name);
    return text && *text && strlen(text) <= LONGEST_COUNTER_TEXT
               ? tld_arena_string(&catalog->text, text)
               : otherwise;
}

static tld_status take_event(void *user, const char *element, const char **attributes)
{
    struct catalog *catalog = user;
    const char *type = xml_attribute(attributes, "counter");
    if (strcmp(element, "event") != 0 || !is_armnn_type(type))
        return TLD_OK;
    const char *scale = xml_attribute(attributes, "multiplier");
    char *end = NULL;
    const double multiplier = scale ? strtod(scale, &end) : 1;
    if (!isfinite(multiplier) || (scale && (end == scale || *end)))
        return error_set(&catalog->events.error, "a multiplier is no number");
    size_t index;
    TLD_TRY(entry_for(catalog, type, &index, &catalog->events.error));

    struct catalog_entry *entry = &catalog->entries.at[index];
    const bool is_absolute = tld_same_text(xml_attribute(attributes, "class"), "absolute");
    entry->is_described = true;
    entry->category = text_or(catalog, attributes, "title", entry->category);
    entry->counter = (tld_counter){
        .counter_class = is_absolute ? TLD_COUNTER_ABSOLUTE : TLD_COUNTER_DELTA,
        .multiplier = multiplier,
        .name = text_or(catalog, attributes, "name", entry->type),
        .description = text_or(catalog, attributes, "description", ""),
        .units = text_or(catalog, attributes, "units", NULL),
    };
    return catalog->text.failed ? TLD_E_MEMORY : TLD_OK;
}

static tld_status read_file(struct catalog *catalog, struct catalog_file *file,
                            struct source *source, xml_element_fn *visit)
{
    const tld_status status = xml_read(source, visit, catalog, &file->error);
    file->is_read = status == TLD_OK;
    return status == E_REFUSED ? TLD_OK : status;
}

tld_status catalog_read_captured(struct catalog *catalog, struct source *source)
{
    return read_file(catalog, &catalog->captured, source, take_counter);
}

tld_status catalog_read_events(struct catalog *catalog, struct source *source)
{
    return read_file(catalog, &catalog->events, source, take_event);
}

void catalog_free(struct catalog *catalog)
{
    free(catalog->entries.at);
    free(catalog->key_order.at);
    tld_map_free(&catalog->by_key);
    tld_arena_free(&catalog->text);
}
