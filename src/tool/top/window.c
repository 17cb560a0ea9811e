#include "top/window.h"

#include <stdlib.h>

#include "profile/stats.h"
#include "profile/store.h"
#include "top/histogram.h"

enum {
    /* After this many in a row, it is the clock that was wrong, and not the work that is late. */
    MOST_STALE_BATCHES = 3
};

static uint64_t slice_length(const struct window *window)
{
    return window->length / SLICES;
}

static bool is_in_window(uint64_t number, uint64_t last_number)
{
    return last_number - number < SLICES;
}

static void clear_slice(struct window *window, struct slice *slice)
{
    *window->room += slice->tallies.count;
    free(slice->tallies.at);
    tld_map_free(&slice->places);
    *slice = (struct slice){0};
}

void window_clear(struct window *window)
{
    for (size_t i = 0; i < SLICES; i++)
        clear_slice(window, &window->slices[i]);
    *window = (struct window){window->length, window->room};
}

/* NULL if the window has moved past `time`, which is no later than its latest. */
static struct slice *slice_at(struct window *window, uint64_t time)
{
    const uint64_t number = time / slice_length(window);
    if (!is_in_window(number, window->latest / slice_length(window)))
        return NULL;
    struct slice *slice = &window->slices[number % SLICES];
    if (slice->number != number)
        clear_slice(window, slice);
    slice->number = number;
    return slice;
}

static void merge(struct tally *into, const struct tally *more)
{
    into->count += more->count;
    into->total = tld_add_capped(into->total, more->total);
    into->min = TLD_MIN(into->min, more->min);
    into->max = TLD_MAX(into->max, more->max);
}

/* A layer's id is enough to tell it apart, and any other item takes under 16 bits. */
static uint64_t key_of(const struct tally *tally)
{
    const uint64_t network = tally->kind == TALLY_LAYER ? 0 : tally->network;
    return (uint64_t)tally->kind << 48 | network << 16 | tally->item;
}

static tld_status count(struct window *window, struct slice *slice, enum tally_kind kind,
                        uint32_t item, const tld_span *span)
{
    const uint64_t time = span->duration;
    const struct tally one = {span->network, kind, item, 1, time, time, time};
    const uint32_t place = tld_map_get(&slice->places, key_of(&one));
    if (place) {
        merge(&slice->tallies.at[place - 1], &one);
        return TLD_OK;
    }
    if (*window->room == 0) {
        slice->flaws |= FLAW_NO_ROOM;
        return TLD_OK;
    }
    if (!TLD_APPEND(slice->tallies, one))
        return TLD_E_MEMORY;
    --*window->room;
    return tld_map_put(&slice->places, key_of(&one), (uint32_t)slice->tallies.count) ? TLD_OK
                                                                                     : TLD_E_MEMORY;
}

static uint64_t end_of(const tld_span *span)
{
    return span->start + span->duration;
}

static tld_status add_inference(struct window *window, const tld_inference *inference)
{
    const tld_span *span = &inference->span;
    struct slice *slice = slice_at(window, end_of(span));
    if (!slice)
        return TLD_OK;
    if (tld_inference_counts(inference))
        return count(window, slice, TALLY_LATENCY, bucket_of(span->duration), span);
    if (inference->finished)
        return count(window, slice, TALLY_ASYNCHRONOUS, 0, span);
    return count(window, slice, inference->failed ? TALLY_FAILED : TALLY_UNFINISHED, 0, span);
}

static tld_status add_span(struct window *window, const tld_profile *profile, const tld_span *span)
{
    const tld_span *whole =
        span->inference == TLD_NONE ? span : &profile->inferences.at[span->inference].span;
    struct slice *slice = tld_span_counts(profile, span) ? slice_at(window, end_of(whole)) : NULL;
    if (!slice)
        return TLD_OK;
    return span->layer == TLD_NONE ? count(window, slice, TALLY_UNATTRIBUTED, 0, span)
                                   : count(window, slice, TALLY_LAYER, span->layer, span);
}

/* From the first start to the last end; the wrong way round if there is nothing. */
struct extent {
    uint64_t start;
    uint64_t end;
};

static void extend(struct extent *extent, const tld_span *span)
{
    extent->start = TLD_MIN(extent->start, span->start);
    extent->end = TLD_MAX(extent->end, end_of(span));
}

/* An inference of which no event arrived has no time at all, and starts at 0. */
static struct extent extent_of(const tld_profile *profile)
{
    struct extent extent = {UINT64_MAX, 0};
    for (size_t i = 0; i < profile->inferences.count; i++)
        if (profile->inferences.at[i].finished || profile->inferences.at[i].span.start > 0)
            extend(&extent, &profile->inferences.at[i].span);
    for (size_t i = 0; i < profile->spans.count; i++)
        if (profile->spans.at[i].inference == TLD_NONE)
            extend(&extent, &profile->spans.at[i]);
    return extent;
}

/* One damaged timestamp far in the future must not hide all that follows it. */
static void restart_if_stale(struct window *window, uint64_t end)
{
    const bool stale = tld_subtract_capped(window->latest, end) > window->length;
    window->stale_batches = stale ? window->stale_batches + 1 : 0;
    if (window->stale_batches == MOST_STALE_BATCHES)
        window_clear(window);
}

static void advance(struct window *window, struct extent extent)
{
    restart_if_stale(window, extent.end);
    window->earliest = window->started ? TLD_MIN(window->earliest, extent.start) : extent.start;
    window->latest = TLD_MAX(window->latest, extent.end);
    window->started = true;
    slice_at(window, window->latest)->flaws |= window->recent_flaws;
    window->recent_flaws = 0;
}

tld_status window_add(struct window *window, const tld_profile *profile)
{
    const struct extent extent = extent_of(profile);
    if (extent.start > extent.end)
        return TLD_OK;
    advance(window, extent);
    for (size_t i = 0; i < profile->inferences.count; i++)
        TLD_TRY(add_inference(window, &profile->inferences.at[i]));
    for (size_t i = 0; i < profile->spans.count; i++)
        TLD_TRY(add_span(window, profile, &profile->spans.at[i]));
    return TLD_OK;
}

void window_mark(struct window *window, enum flaw flaw)
{
    window->recent_flaws |= flaw;
}

static int compare_tallies(const void *left, const void *right)
{
    const struct tally *a = left;
    const struct tally *b = right;
    if (a->network != b->network)
        return TLD_ORDER(a->network, b->network);
    return a->kind != b->kind ? TLD_ORDER(a->kind, b->kind) : TLD_ORDER(a->item, b->item);
}

static tld_status add_slice(struct window_sum *sum, tld_map *places, const struct slice *slice)
{
    sum->flaws |= slice->flaws;
    for (size_t i = 0; i < slice->tallies.count; i++) {
        const struct tally *tally = &slice->tallies.at[i];
        const uint32_t place = tld_map_get(places, key_of(tally));
        if (place)
            merge(&sum->tallies.at[place - 1], tally);
        else if (!TLD_APPEND(sum->tallies, *tally) ||
                 !tld_map_put(places, key_of(tally), (uint32_t)sum->tallies.count))
            return TLD_E_MEMORY;
    }
    return TLD_OK;
}

tld_status window_sum_up(const struct window *window, uint64_t idle, struct window_sum *sum)
{
    *sum = (struct window_sum){.flaws = window->recent_flaws};
    if (!window->started)
        return TLD_OK;
    sum->end = tld_add_capped(window->latest, idle);
    const uint64_t last = sum->end / slice_length(window);
    const uint64_t edge = tld_subtract_capped(last, SLICES - 1) * slice_length(window);
    sum->start = TLD_MAX(edge, window->earliest);

    tld_map places = {0};
    tld_status status = TLD_OK;
    for (size_t i = 0; i < SLICES && status == TLD_OK; i++)
        if (is_in_window(window->slices[i].number, last))
            status = add_slice(sum, &places, &window->slices[i]);
    tld_map_free(&places);
    if (sum->tallies.count > 0)
        qsort(sum->tallies.at, sum->tallies.count, sizeof *sum->tallies.at, compare_tallies);
    return status;
}
