#include "import/armnn_json/workloads.h"

#include <stdlib.h>

#include "import/armnn_json/runs.h"
#include "profile/operators.h"
#include "profile/store.h"

/* More than a network has inputs and outputs; it bounds the work of aligning. */
#define MOST_ABSENT_EVENTS 64

/* Lists the other events that stand among workloads too, since each of them takes a position. */
static tld_status find_events(struct workloads *workloads, json_object *parent)
{
    const bool has_workloads = json_has_member(parent, json_is_workload);
    const struct values room = json_wall_values(parent, WALL_TIME);
    struct json_member member;
    for (json_members(&member, parent); json_next_member(&member);) {
        const bool is_workload = json_is_workload(member.key);
        const struct workload event = {
            member.key,   .event = member.value,           .later = member.value,
            .room = room, .id = json_label_id(member.key), .place = workloads->list.count};
        if ((is_workload || (has_workloads && json_wall_values(member.value, WALL_TIME).count)) &&
            !TLD_APPEND(workloads->list, event))
            return TLD_E_MEMORY;
        if (!is_workload)
            TLD_TRY(find_events(workloads, member.value));
    }
    return TLD_OK;
}

/* The ids give the order of execution even after some other tool has sorted the keys. */
static int compare_events(const void *left, const void *right)
{
    const struct workload *a = left;
    const struct workload *b = right;
    return a->id != b->id ? TLD_ORDER(a->id, b->id) : TLD_ORDER(a->place, b->place);
}

static tld_status name_workloads(struct workloads *workloads)
{
    struct json_vendors vendors = {0};
    struct workload *events = workloads->list.at;
    for (size_t i = 0; i < workloads->list.count; i++)
        if (json_is_workload(events[i].key))
            json_learn_vendor(&vendors, events[i].key, &workloads->names);
    for (size_t i = 0; i < workloads->list.count; i++)
        if (json_is_workload(events[i].key))
            events[i].name = json_workload_name(events[i].key, &vendors, &workloads->names);
    return workloads->names.failed ? TLD_E_MEMORY : TLD_OK;
}

/*
 * If only the last few events lack later runs, returns how many come before them; otherwise 0. Only
 * events of one shape can take each other's values, so none may have kernels.
 */
static size_t count_before_short_ones(const struct workload *events, size_t count)
{
    size_t whole = 0;
    for (size_t i = 0; i < count; i++) {
        const size_t runs = json_wall_values(events[i].event, WALL_TIME).count;
        if (runs > 1 && runs == events[i].room.count && whole == i)
            whole++;
        else if (runs != 1)
            return 0;
        if (json_has_member(events[i].event, json_is_kernel))
            return 0;
    }
    return whole < count && count - whole <= MOST_ABSENT_EVENTS ? whole : 0;
}

/*
 * Short arrays at the end have two causes. Later inferences may have stopped early. Or they lacked
 * an earlier event, such as an allocation or the copy of an input, and the rest moved up.
 */
static tld_status find_later_runs(struct workload *events, size_t count)
{
    const size_t present = count_before_short_ones(events, count);
    if (present == 0)
        return TLD_OK;
    struct step *steps = calloc(count, sizeof *steps);
    if (!steps)
        return TLD_E_MEMORY;
    for (size_t i = 0; i < count; i++) {
        const struct values times = json_wall_values(events[i].event, WALL_TIME);
        const bool is_layer = events[i].name.layer && !tld_is_copy(events[i].name.op_type);
        const double surprise = is_layer ? GREAT_SURPRISE : SLIGHT_SURPRISE;
        steps[i] = (struct step){time_at(times, 0), time_at(times, 1),
                                 i < present ? surprise : NO_SURPRISE};
    }
    const tld_status status = align_steps(steps, count, present);
    for (size_t i = 0; status == TLD_OK && i < count; i++)
        events[i].later = steps[i].filed == ABSENT ? NULL : events[steps[i].filed].event;
    free(steps);
    return status;
}

tld_status json_find_workloads(struct workloads *workloads, json_object *inferences)
{
    TLD_TRY(find_events(workloads, inferences));
    struct workload *events = workloads->list.at;
    const size_t count = workloads->list.count;
    if (count == 0)
        return TLD_OK;
    qsort(events, count, sizeof *events, compare_events);
    TLD_TRY(name_workloads(workloads));
    TLD_TRY(find_later_runs(events, count));
    workloads->list.count = 0;
    for (size_t i = 0; i < count; i++) {
        if (events[i].name.layer)
            events[workloads->list.count++] = events[i];
        else if (!TLD_APPEND(workloads->others, events[i]))
            return TLD_E_MEMORY;
    }
    return TLD_OK;
}

void json_free_workloads(struct workloads *workloads)
{
    free(workloads->list.at);
    free(workloads->others.at);
    tld_arena_free(&workloads->names);
}
