#include "import/armnn_json/runs.h"

#include <stdlib.h>

#include "base/compiler.h"

/* Far above any workload's, but for a long recurrent layer's; it bounds the work of aligning. */
#define MOST_SHIFTED_KERNELS 512

/* Cold caches slow a kernel's first run, but seldom by as much. */
#define UNLIKE_RATIO 10

struct values json_wall_values(json_object *event, enum wall which)
{
    static const char *const labels[WALL_COUNT] = {
        "Wall clock time",
        "Wall clock time (Start)",
        "Wall clock time (Stop)",
    };
    struct json_member member;
    for (json_members(&member, event); json_next_member(&member);)
        if (json_is_labelled(member.key, labels[which]))
            return values_of(member.value);
    return (struct values){0};
}

uint64_t json_first_wall_time(json_object *event)
{
    const uint64_t time = time_at(json_wall_values(event, WALL_TIME), 0);
    return time == NO_TIME ? 0 : time;
}

bool json_clock_disagrees(const uint64_t wall[WALL_COUNT])
{
    if (wall[WALL_START] == NO_TIME || wall[WALL_STOP] == NO_TIME)
        return false;
    const uint64_t stop = wall[WALL_START] + wall[WALL_TIME];
    return TLD_MAX(stop, wall[WALL_STOP]) - TLD_MIN(stop, wall[WALL_STOP]) > CLOCK_SLACK;
}

static bool has_time_above_zero(struct values values)
{
    for (size_t i = 0; i < values.count; i++)
        if (time_at(values, i) != 0 && time_at(values, i) != NO_TIME)
            return true;
    return false;
}

/* A parent's measurements include its children's, so those are read only if it has none. */
static tld_status find_kernels(struct runs *runs, json_object *event)
{
    const size_t before = runs->kernels.count;
    struct json_member member;
    for (json_members(&member, event); json_next_member(&member);) {
        struct kernel kernel = {json_kernel_name(member.key, &runs->names),
                                .place = runs->kernels.count};
        if (!kernel.id.name)
            continue;
        kernel.values = values_of(member.value);
        kernel.is_timed = has_time_above_zero(kernel.values);
        if (!TLD_APPEND(runs->kernels, kernel))
            return TLD_E_MEMORY;
    }
    const bool has_own = runs->kernels.count > before;
    for (json_members(&member, event); !has_own && json_next_member(&member);)
        TLD_TRY(find_kernels(runs, member.value));
    return runs->names.failed ? TLD_E_MEMORY : TLD_OK;
}

static int compare_kernels(const void *left, const void *right)
{
    const struct kernel *a = left;
    const struct kernel *b = right;
    return a->id.number != b->id.number ? TLD_ORDER(a->id.number, b->id.number)
                                        : TLD_ORDER(a->place, b->place);
}

/* The arrays in the order in which Arm NN fills them. */
static struct values array_at(const struct runs *runs, size_t position)
{
    return position < runs->kernels.count ? runs->kernels.at[position].values
                                          : runs->walls[position - runs->kernels.count];
}

static size_t width_at(const struct runs *runs, size_t index, size_t at_most)
{
    while (at_most > 0 && array_at(runs, at_most - 1).count <= index)
        at_most--;
    return at_most;
}

/* However many values a run has, its last three are the wall clock's. */
static void read_last_three(const struct runs *runs, size_t index, size_t width,
                            uint64_t wall[WALL_COUNT])
{
    for (size_t i = 0; i < WALL_COUNT; i++)
        wall[i] = time_at(array_at(runs, width - WALL_COUNT + i), index);
}

/* Shifted arrays only get shorter, and the first run that is short still ends in a wall clock. */
static bool is_shifted(const struct runs *runs)
{
    const size_t arrays = runs->kernels.count + WALL_COUNT;
    for (size_t i = 1; i < arrays; i++)
        if (array_at(runs, i).count > array_at(runs, i - 1).count)
            return false;
    const size_t first_short = runs->walls[WALL_STOP].count;
    const size_t width = width_at(runs, first_short, arrays);
    if (first_short == 0 || width < WALL_COUNT || runs->kernels.count > MOST_SHIFTED_KERNELS)
        return false;
    uint64_t wall[WALL_COUNT];
    read_last_three(runs, first_short, width, wall);
    return wall[WALL_TIME] != NO_TIME && !json_clock_disagrees(wall);
}

tld_status json_open_runs(struct runs *runs, json_object *event)
{
    runs->kernels.count = 0;
    tld_arena_reset(&runs->names);
    TLD_TRY(find_kernels(runs, event));
    if (runs->kernels.count > 0)
        qsort(runs->kernels.at, runs->kernels.count, sizeof(struct kernel), compare_kernels);
    for (enum wall which = 0; which < WALL_COUNT; which++)
        runs->walls[which] = json_wall_values(event, which);

    runs->is_shifted = is_shifted(runs);
    runs->width = runs->kernels.count + WALL_COUNT;
    runs->count =
        (runs->is_shifted ? array_at(runs, WALL_COUNT - 1) : runs->walls[WALL_TIME]).count;
    runs->is_uneven = false;
    runs->steps.count = 0;
    for (size_t i = 0; i < runs->kernels.count; i++) {
        const struct step step = {time_at(runs->kernels.at[i].values, 0), .filed = i};
        if (runs->is_shifted && !TLD_APPEND(runs->steps, step))
            return TLD_E_MEMORY;
        runs->is_uneven |= !runs->is_shifted && runs->kernels.at[i].values.count != runs->count;
    }
    return TLD_OK;
}

/* Drops the kernels that have no more values, so that a run costs only as much as it holds. */
static void read_as_labelled(struct runs *runs, size_t index)
{
    for (enum wall which = 0; which < WALL_COUNT; which++) {
        const bool lines_up = runs->walls[which].count == runs->count;
        runs->wall[which] = lines_up ? time_at(runs->walls[which], index) : NO_TIME;
    }
    size_t kept = 0;
    for (size_t i = 0; i < runs->kernels.count; i++) {
        struct kernel kernel = runs->kernels.at[i];
        kernel.time = time_at(kernel.values, index);
        if (kernel.time == 0 && kernel.is_timed)
            kernel.time = NO_TIME;
        if (index < kernel.values.count)
            runs->kernels.at[kept++] = kernel;
    }
    runs->kernels.count = kept;
}

/* Whether a kernel has been given a later time that is nothing like its first. */
static bool has_unlike_times(const struct runs *runs)
{
    for (size_t i = 0; i < runs->steps.count; i++) {
        const struct step *step = &runs->steps.at[i];
        const uint64_t later =
            step->filed == ABSENT ? step->first : runs->steps.at[step->filed].later;
        if (TLD_MAX(step->first, later) / UNLIKE_RATIO > TLD_MIN(step->first, later))
            return true;
    }
    return false;
}

/*
 * The file does not say which kernels a short run lacks. They usually prepare weights and come
 * first. The choice of a later one is doubtful unless both its name and the times speak for it.
 */
static tld_status find_absent_kernels(struct runs *runs, size_t index)
{
    const size_t present = runs->width - WALL_COUNT;
    for (size_t i = 0; i < runs->steps.count; i++) {
        struct step *step = &runs->steps.at[i];
        step->later = time_at(runs->kernels.at[i].values, index);
        step->absence =
            (json_prepares_weights(runs->kernels.at[i].id.name) ? NO_SURPRISE : GREAT_SURPRISE) +
            (i < runs->steps.count - present ? NO_SURPRISE : SLIGHT_SURPRISE);
    }
    TLD_TRY(align_steps(runs->steps.at, runs->steps.count, present));
    const bool is_unlike = has_unlike_times(runs);
    for (size_t i = runs->steps.count - present; i < runs->steps.count; i++)
        runs->is_uneven |= runs->steps.at[i].filed == ABSENT &&
                           (is_unlike || !json_prepares_weights(runs->kernels.at[i].id.name));
    return TLD_OK;
}

static tld_status read_shifted(struct runs *runs, size_t index)
{
    const size_t width = width_at(runs, index, runs->width);
    if (width < runs->width) {
        runs->width = width;
        TLD_TRY(find_absent_kernels(runs, index));
    }
    read_last_three(runs, index, width, runs->wall);
    for (size_t i = 0; i < runs->kernels.count; i++) {
        const size_t filed = runs->steps.at[i].filed;
        runs->kernels.at[i].time =
            filed == ABSENT ? NO_TIME : time_at(runs->kernels.at[filed].values, index);
    }
    return TLD_OK;
}

tld_status json_read_run(struct runs *runs, size_t index)
{
    if (runs->is_shifted)
        return read_shifted(runs, index);
    read_as_labelled(runs, index);
    return TLD_OK;
}

void json_free_runs(struct runs *runs)
{
    free(runs->kernels.at);
    free(runs->steps.at);
    tld_arena_free(&runs->names);
}
