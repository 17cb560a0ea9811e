/* Each member of a C event's `args` is a series. */
#include <json.h>
#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "base/text.h"
#include "import/chrome/trace.h"

static tld_status find_counter(struct trace *trace, tld_id process, json_object *event,
                               const char *key, struct counter **counter)
{
    /* An id tells apart the counters of one name. */
    const char *id = member_text(event, "id");
    const char *name = member_text(event, "name");
    struct entry *named;
    struct entry *entry;
    char *full_name;
    if (asprintf(&full_name, "%s%s%s", name ? name : TLD_UNNAMED, id ? " " : "", id ? id : "") < 0)
        return TLD_E_MEMORY;
    const tld_status status =
        trace_find(trace, (struct key){TABLE_TEXT, .text = full_name}, &named);
    free(full_name);
    TLD_TRY(status);
    if (named->id == TLD_NONE)
        named->id = (tld_id)trace->entries.count;
    TLD_TRY(trace_find(trace, (struct key){TABLE_COUNTER, {process, named->id}, key}, &entry));
    if (entry->id == TLD_NONE) {
        /* That is how our own traces give units. */
        const bool key_is_units =
            tld_same_text(member_text(event, "cat"), "counter") &&
            json_object_object_length(json_object_object_get(event, "args")) == 1;
        if (!TLD_APPEND(trace->counters,
                        (struct counter){process, named->key.text, entry->key.text, key_is_units}))
            return TLD_E_MEMORY;
        entry->id = (tld_id)trace->counters.count - 1;
        trace->processes.at[process].has_counters = true;
    }
    *counter = &trace->counters.at[entry->id];
    return TLD_OK;
}

tld_status take_samples(struct trace *trace, tld_id process, uint64_t time, json_object *event)
{
    json_object *args = json_object_object_get(event, "args");
    if (!json_object_is_type(args, json_type_object))
        return TLD_OK;
    for (struct lh_entry *member = json_object_get_object(args)->head; member;
         member = member->next) {
        struct counter *counter;
        struct sample sample = {time};
        TLD_TRY(trace_spend(trace));
        TLD_TRY(find_counter(trace, process, event, lh_entry_k(member), &counter));
        counter->is_unreadable |= !decimal_parse(member_text(args, counter->key), &sample.value);
        if (!counter->is_unreadable && !TLD_APPEND(counter->samples, sample))
            return TLD_E_MEMORY;
    }
    return TLD_OK;
}

static int compare_samples(const void *left, const void *right)
{
    const struct sample *a = left;
    const struct sample *b = right;
    return TLD_ORDER(a->time, b->time);
}

/* A series holds whole numbers and a multiplier: as many places as its values have and can take. */
static unsigned places_for(const struct counter *counter)
{
    unsigned places = 0;
    uint64_t largest = 0;
    for (size_t i = 0; i < counter->samples.count; i++) {
        const struct decimal value = counter->samples.at[i].value;
        while (value.billionths % tld_powers_of_ten[DECIMAL_PLACES - places] != 0)
            places++;
        largest = TLD_MAX(largest, value.whole);
    }
    while (places > 0 && largest >= UINT64_MAX / tld_powers_of_ten[places])
        places--;
    return places;
}

static tld_status add_series(struct trace *trace, struct counter *counter, const char *name)
{
    if (counter->is_unreadable)
        return tld_report(trace->problems, TLD_RULE_SKIPPED_EVENT, TLD_NO_OFFSET,
                          "left out the counter %.200s: it has a value that is negative, too "
                          "large or no number",
                          name);
    const bool has_units = counter->key_is_units && strcmp(counter->key, "value") != 0;
    const unsigned places = places_for(counter);
    tld_id id;
    TLD_TRY(
        tld_profile_add_series(trace->profile, name, has_units ? counter->key : NULL, false, &id));
    trace->profile->series.at[id].multiplier = 1 / (double)tld_powers_of_ten[places];
    qsort(counter->samples.at, counter->samples.count, sizeof(struct sample), compare_samples);
    for (size_t i = 0; i < counter->samples.count; i++) {
        tld_point point = {counter->samples.at[i].time};
        if (!decimal_scale(counter->samples.at[i].value, places, &point.value))
            point.value = UINT64_MAX; /* it was within 1 of that */
        TLD_TRY(tld_profile_add_point(trace->profile, id, point));
    }
    return TLD_OK;
}

tld_status add_counters(struct trace *trace)
{
    size_t processes = 0;
    for (size_t i = 0; i < trace->processes.count; i++)
        processes += trace->processes.at[i].has_counters;
    for (size_t i = 0; i < trace->counters.count; i++) {
        struct counter *counter = &trace->counters.at[i];
        const bool by_key = !counter->key_is_units && strcmp(counter->key, "value") != 0;
        char *name;
        if (asprintf(&name, "%.200s%s%.1000s%s%s",
                     processes > 1 ? trace->processes.at[counter->process].title : "",
                     processes > 1 ? ": " : "", counter->name, by_key ? "." : "",
                     by_key ? counter->key : "") < 0)
            return TLD_E_MEMORY;
        const tld_status status = add_series(trace, counter, name);
        free(name);
        TLD_TRY(status);
    }
    return TLD_OK;
}
