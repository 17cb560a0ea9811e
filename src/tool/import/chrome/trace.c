#include "import/chrome/trace.h"

#include <json.h>
#include <stdlib.h>
#include <string.h>

#include "base/number.h"

static uint64_t hash_of(const struct trace *trace, const struct key *key)
{
    uint64_t hash = trace->profile->seed + key->table;
    for (size_t i = 0; i < TLD_COUNT(key->numbers); i++)
        hash = tld_mix(hash) + key->numbers[i];
    return tld_name_key(tld_mix(hash), key->text);
}

static bool is_same(const struct key *a, const struct key *b)
{
    return a->table == b->table && memcmp(a->numbers, b->numbers, sizeof a->numbers) == 0 &&
           strcmp(a->text, b->text) == 0;
}

tld_status trace_find(struct trace *trace, struct key key, struct entry **entry)
{
    key.text = key.text ? key.text : "";
    uint64_t hash = hash_of(trace, &key);
    for (uint32_t found; (found = tld_map_get(&trace->entry_by_key, hash)); hash++)
        if (is_same(&(*entry = trace->entries.at[found - 1])->key, &key))
            return TLD_OK;
    /* Networks and layers are made from labels, which have been counted already. */
    trace->name_bytes += strlen(key.text);
    if (key.table < TABLE_NETWORK &&
        (trace->entries.count >= MOST_NAMES || trace->name_bytes > MOST_NAME_BYTES))
        return TLD_E_LIMIT;
    key.text = tld_arena_string(&trace->storage, key.text);
    *entry = tld_arena_alloc(&trace->storage, 1, sizeof **entry);
    if (!key.text || !*entry || !TLD_APPEND(trace->entries, *entry))
        return TLD_E_MEMORY;
    **entry = (struct entry){key, TLD_NONE};
    return tld_map_put(&trace->entry_by_key, hash, (uint32_t)trace->entries.count) ? TLD_OK
                                                                                   : TLD_E_MEMORY;
}

tld_status trace_keep(struct trace *trace, const char *text, const char **kept)
{
    struct entry *entry = NULL;
    if (text)
        TLD_TRY(trace_find(trace, (struct key){TABLE_TEXT, .text = text}, &entry));
    *kept = entry ? entry->key.text : NULL;
    return TLD_OK;
}

tld_status trace_spend(struct trace *trace)
{
    return ++trace->spent > MOST_RECORDS ? TLD_E_LIMIT : TLD_OK;
}

static tld_status entitle(struct trace *trace, struct process *process)
{
    const bool is_number = !*process->pid || tld_parse_number(process->pid, &(uint64_t){0});
    char title[512];
    if (process->name)
        (void)snprintf(title, sizeof title, "%.300s (pid %.100s)", process->name, process->pid);
    else
        (void)snprintf(title, sizeof title, "%s%s", is_number ? "pid " : "", process->pid);
    process->title = tld_arena_string(&trace->storage, title);
    return process->title ? TLD_OK : TLD_E_MEMORY;
}

tld_status trace_survey_processes(struct trace *trace)
{
    for (size_t i = 0; i < trace->labels.count; i++) {
        const struct label *label = &trace->labels.at[i];
        /* An E event with no name says nothing of what it ends. */
        if (label->role == ROLE_REGION && label->network_number == 0 && *label->name)
            trace->processes.at[trace->tracks.at[label->track].process].has_regions = true;
    }
    for (size_t i = 0; i < trace->processes.count; i++) {
        trace->processes_with_regions += trace->processes.at[i].has_regions;
        TLD_TRY(entitle(trace, &trace->processes.at[i]));
    }
    return TLD_OK;
}

tld_status trace_process_region(struct trace *trace, tld_id process, tld_id *region)
{
    *region = TLD_NONE;
    if (trace->processes_with_regions < 2)
        return TLD_OK;
    return tld_profile_add_region(trace->profile, trace->profile->region_group, TLD_NONE,
                                  trace->processes.at[process].title, region);
}

void trace_free(struct trace *trace)
{
    for (size_t i = 0; i < trace->tracks.count; i++)
        free(trace->tracks.at[i].open.at);
    for (size_t i = 0; i < trace->counters.count; i++)
        free(trace->counters.at[i].samples.at);
    free(trace->processes.at);
    free(trace->tracks.at);
    free(trace->labels.at);
    free(trace->records.at);
    free(trace->extras.at);
    free(trace->kernels.at);
    free(trace->counters.at);
    free(trace->links.at);
    free((void *)trace->entries.at);
    tld_map_free(&trace->entry_by_key);
    tld_arena_free(&trace->storage);
}

/* json-c keeps a real number's digits as they were written. */
const char *member_text(json_object *object, const char *key)
{
    json_object *value = json_object_object_get(object, key);
    const json_type type = json_object_get_type(value);
    return type == json_type_string || type == json_type_int || type == json_type_double
               ? json_object_get_string(value)
               : NULL;
}

uint64_t member_wide_number(json_object *object, const char *key, uint64_t otherwise)
{
    const char *text = member_text(object, key);
    uint64_t number;
    return text && tld_parse_number(text, &number) ? number : otherwise;
}

uint32_t member_number(json_object *object, const char *key, uint32_t otherwise)
{
    const uint64_t number = member_wide_number(object, key, TLD_NONE);
    return number < TLD_NONE ? (uint32_t)number : otherwise;
}
