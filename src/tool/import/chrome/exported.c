/* Reads back what export/chrome*.c writes in `cat`, `args` and `otherData`. */
#include <json.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "import/chrome/names.h"
#include "import/chrome/trace.h"

static bool is_true(json_object *args, const char *key)
{
    return json_object_get_boolean(json_object_object_get(args, key));
}

static size_t length_of(json_object *array)
{
    return json_object_is_type(array, json_type_array) ? json_object_array_length(array) : 0;
}

void exported_identify(json_object *event, struct label *label)
{
    static const char *const categories[] = {[ROLE_REGION] = "region",
                                             [ROLE_LAYER] = "layer",
                                             [ROLE_INFERENCE] = "inference",
                                             [ROLE_UNATTRIBUTED] = "unattributed"};
    json_object *args = json_object_object_get(event, "args");
    const uint32_t network = member_number(args, "network", TLD_NONE);
    if (network == TLD_NONE)
        return;
    const bool declares = tld_same_text(member_text(event, "ph"), "M") &&
                          tld_same_text(label->name, CHROME_DECLARATION);
    const char *category = declares ? member_text(args, "kind") : member_text(event, "cat");
    const uint32_t index = member_number(args, "index", 0);
    for (size_t role = 0; role < TLD_COUNT(categories); role++) {
        if (!tld_same_text(category, categories[role]) || (index > 0) != (role <= ROLE_LAYER))
            continue;
        label->role = (enum role)role;
        label->name = declares ? member_text(args, "layer") : label->name;
        label->is_exported = true;
        label->is_declared = declares;
        label->network_number = network;
        label->index = index;
    }
}

tld_status exported_describe(struct trace *trace, json_object *args, struct label *label)
{
    tld_layer_details *details = &label->details;
    trace->is_exported = true;
    label->parent_index = member_number(args, "parent", 0);
    details->macs = member_wide_number(args, "macs", 0);
    TLD_TRY(trace_keep(trace, member_text(args, "backend"), &label->backend));
    TLD_TRY(trace_keep(trace, member_text(args, "operator"), &details->op_type));
    TLD_TRY(trace_keep(trace, member_text(args, "input_shape"), &details->input_shape));
    TLD_TRY(trace_keep(trace, member_text(args, "output_shape"), &details->output_shape));
    TLD_TRY(trace_keep(trace, member_text(args, "data_type"), &details->data_type));
    return trace_keep(trace, member_text(args, "method"), &details->method);
}

tld_status exported_take_extra(struct trace *trace, json_object *args, tld_id *id)
{
    json_object *kernels = json_object_object_get(args, "kernels");
    struct extra extra = {
        .guid = member_wide_number(args, "guid", TLD_NO_GUID),
        .inference_number =
            member_number(args, "number", member_number(args, "inference", TLD_NONE)),
        .first_kernel = (uint32_t)trace->kernels.count,
        .unfinished = json_object_object_get(args, "finished") && !is_true(args, "finished"),
        .failed = is_true(args, "failed"),
        .asynchronous = is_true(args, "asynchronous"),
    };
    for (size_t i = 0; i < length_of(kernels); i++) {
        json_object *run = json_object_array_get_idx(kernels, i);
        struct kernel kernel = {.duration = member_wide_number(run, "duration_ns", UINT64_MAX)};
        TLD_TRY(trace_spend(trace));
        TLD_TRY(trace_keep(trace, member_text(run, "name"), &kernel.name));
        if (kernel.name && kernel.duration != UINT64_MAX && !TLD_APPEND(trace->kernels, kernel))
            return TLD_E_MEMORY;
    }
    extra.kernel_count = (uint32_t)trace->kernels.count - extra.first_kernel;
    *id = (tld_id)trace->extras.count;
    return TLD_APPEND(trace->extras, extra) ? TLD_OK : TLD_E_MEMORY;
}

tld_status exported_take_link(struct trace *trace, tld_id process, json_object *args)
{
    const struct link link = {process, member_number(args, "network", 0),
                              member_number(args, "from", 0), member_number(args, "to", 0)};
    TLD_TRY(trace_spend(trace));
    return TLD_APPEND(trace->links, link) ? TLD_OK : TLD_E_MEMORY;
}

/* A note that the profile will arrive at again by itself would be said twice. */
static bool is_worked_out_again(tld_rule rule)
{
    return rule == TLD_RULE_ASYNCHRONOUS || rule == TLD_RULE_NO_SPANS ||
           rule == TLD_RULE_UNATTRIBUTED ||
           (tld_rule_topic(rule) == TLD_ABOUT_ADVICE && rule != TLD_RULE_ZERO_KERNEL_TIME);
}

tld_status exported_take_notes(struct trace *trace, json_object *other_data)
{
    json_object *notes = json_object_object_get(other_data, "notes");
    for (size_t i = 0; i < length_of(notes); i++) {
        json_object *note = json_object_array_get_idx(notes, i);
        const tld_problem problem = {.rule = member_text(note, "rule"),
                                     .message = member_text(note, "message")};
        const char *capture = member_text(note, "capture");
        const tld_rule rule =
            problem.rule && problem.message ? tld_rule_of(&problem) : TLD_RULE_COUNT;
        if (rule == TLD_RULE_COUNT)
            continue;
        trace->is_exported = trace->noted[rule] = true;
        if (!is_worked_out_again(rule))
            TLD_TRY(tld_report(trace->problems, rule, TLD_NO_OFFSET, "in exported capture%s%s: %s",
                               capture ? " " : "", capture ? capture : "", problem.message));
    }
    return TLD_OK;
}

/* A label's place in the profile that was exported. */
struct place {
    uint32_t ranks[4]; /* process, network, index, and a declaration first */
    struct label *label;
};

static int compare_places(const void *left, const void *right)
{
    const struct place *a = left;
    const struct place *b = right;
    for (size_t i = 0; i < TLD_COUNT(a->ranks); i++)
        if (a->ranks[i] != b->ranks[i])
            return TLD_ORDER(a->ranks[i], b->ranks[i]);
    return TLD_ORDER(a->label, b->label);
}

static tld_status find_layer(struct trace *trace, tld_id process, uint32_t network, uint32_t index,
                             struct entry **entry)
{
    return trace_find(trace, (struct key){TABLE_LAYER, {process, network, index}}, entry);
}

static tld_status add_layer(struct trace *trace, tld_id process, const struct label *label,
                            tld_id *id)
{
    if (label->role == ROLE_LAYER) {
        TLD_TRY(
            tld_profile_add_layer(trace->profile, label->network, label->name, label->backend, id));
        return tld_profile_describe_layer(trace->profile, *id, &label->details);
    }
    /* The first release declared nothing, so only the nesting shows where its regions belong. */
    if (!label->is_declared)
        return TLD_OK;
    struct entry *entry;
    TLD_TRY(find_layer(trace, process, label->network_number, label->parent_index, &entry));
    tld_id parent = entry->id;
    if (parent == TLD_NONE && label->network_number == 0)
        TLD_TRY(trace_process_region(trace, process, &parent));
    return tld_profile_add_region(trace->profile, label->network, parent, label->name, id);
}

static tld_status place_label(struct trace *trace, tld_id process, struct label *label)
{
    struct entry *entry;
    TLD_TRY(
        trace_find(trace, (struct key){TABLE_NETWORK, {process, label->network_number}}, &entry));
    if (entry->id == TLD_NONE)
        TLD_TRY((label->network_number ? tld_profile_add_network
                                       : tld_profile_add_region_group)(trace->profile, &entry->id));
    label->network = entry->id;
    if (label->index == 0)
        return TLD_OK;
    TLD_TRY(find_layer(trace, process, label->network_number, label->index, &entry));
    if (entry->id == TLD_NONE)
        TLD_TRY(add_layer(trace, process, label, &entry->id));
    label->layer = entry->id;
    return TLD_OK;
}

static tld_status add_links(struct trace *trace)
{
    for (size_t i = 0; i < trace->links.count && i < MOST_NAMES; i++) {
        const struct link *link = &trace->links.at[i];
        struct entry *from;
        struct entry *to;
        TLD_TRY(find_layer(trace, link->process, link->network_number, link->from, &from));
        TLD_TRY(find_layer(trace, link->process, link->network_number, link->to, &to));
        if (from->id != TLD_NONE && to->id != TLD_NONE)
            TLD_TRY(tld_profile_connect(trace->profile, from->id, to->id));
    }
    return TLD_OK;
}

tld_status exported_add_networks(struct trace *trace)
{
    struct place *places = calloc(trace->labels.count + 1, sizeof *places);
    size_t count = 0;
    if (!places)
        return TLD_E_MEMORY;
    for (size_t i = 0; i < trace->labels.count; i++) {
        struct label *label = &trace->labels.at[i];
        if (label->is_exported)
            places[count++] =
                (struct place){{trace->tracks.at[label->track].process, label->network_number,
                                label->index, !label->is_declared},
                               label};
    }
    qsort(places, count, sizeof *places, compare_places);
    tld_status status = TLD_OK;
    for (size_t i = 0; i < count && status == TLD_OK; i++)
        status = place_label(trace, places[i].ranks[0], places[i].label);
    free(places);
    return status == TLD_OK ? add_links(trace) : status;
}
