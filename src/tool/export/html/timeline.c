#include "export/html/timeline.h"

#include <inttypes.h>
#include <stdlib.h>

#include "export/html/table.h"
#include "export/html/track.h"
#include "profile/stats.h"
#include "tables/excess.h"

enum {
    SQUASHED = 4 /* an inference this many times shorter than its axis is hard to read */
};

static uint64_t distance(uint64_t a, uint64_t b)
{
    return a > b ? a - b : b - a;
}

/* For each inference, how far its layers are from their medians, in all. NULL without memory. */
static uint64_t *measure_oddness(const tld_profile *profile, const tld_network *network)
{
    uint64_t *oddness = calloc(profile->inferences.count, sizeof *oddness);
    for (size_t i = 0; oddness && i < profile->spans.count; i++) {
        const tld_span *span = &profile->spans.at[i];
        if (&profile->networks.at[span->network] != network || span->inference == TLD_NONE ||
            span->layer == TLD_NONE)
            continue;
        const uint64_t median = profile->layers.at[span->layer].time.median;
        oddness[span->inference] =
            tld_add_capped(oddness[span->inference], distance(span->duration, median));
    }
    return oddness;
}

/* The median latency alone could be a slow layer and a fast one that happen to cancel out. */
static tld_status find_typical(const struct html_section *section, const tld_inference **typical)
{
    const tld_network *network = section->network;
    uint64_t *oddness = measure_oddness(section->profile, network);
    if (!oddness)
        return TLD_E_MEMORY;
    uint64_t least = UINT64_MAX;
    for (size_t i = 0; i < network->inference_count; i++) {
        const tld_inference *inference = html_measured(section, i);
        if (!inference)
            continue;
        const uint64_t as_a_whole =
            tld_add_capped(distance(inference->span.duration, network->latency.median),
                           distance(inference->overhead, network->median_overhead));
        const uint64_t in_all = tld_add_capped(oddness[network->inferences[i]], as_a_whole);
        if (in_all < least) {
            *typical = inference;
            least = in_all;
        }
    }
    free(oddness);
    return TLD_OK;
}

/* NULL if none was measured. */
static const tld_inference *find_slowest(const struct html_section *section)
{
    for (size_t i = 0; i < section->network->inference_count; i++) {
        const tld_inference *inference = html_measured(section, i);
        if (inference && inference->span.duration == section->network->latency.max)
            return inference;
    }
    return NULL;
}

typedef TLD_ARRAY(tld_span) span_list;

/* Of two that start together, the longer is first: it is the parent. */
static int compare_starts(const void *left, const void *right)
{
    const tld_span *a = left;
    const tld_span *b = right;
    if (a->start != b->start)
        return TLD_ORDER(a->start, b->start);
    return a->duration != b->duration ? TLD_ORDER(b->duration, a->duration)
                                      : TLD_ORDER(a->layer, b->layer);
}

static tld_status list_spans(const tld_profile *profile, const tld_inference *inference,
                             span_list *spans)
{
    const tld_id id = (tld_id)(inference - profile->inferences.at);
    for (size_t i = 0; i < profile->spans.count; i++)
        if (profile->spans.at[i].inference == id && !TLD_APPEND(*spans, profile->spans.at[i]))
            return TLD_E_MEMORY;
    if (spans->count > 0)
        qsort(spans->at, spans->count, sizeof *spans->at, compare_starts);
    return TLD_OK;
}

static tld_status put_values(const struct html_track *track)
{
    static const struct html_column columns[] = {{"#", TLD_COLUMN_NUMBER},
                                                 {"Layer", TLD_COLUMN_TEXT, HTML_NAME},
                                                 {"Time", TLD_COLUMN_DURATION},
                                                 {"Median", TLD_COLUMN_DURATION},
                                                 {"Start", TLD_COLUMN_DURATION}};
    const struct html_section *section = track->section;
    struct html_table table = {section,
                               "values",
                               columns,
                               TLD_COUNT(columns),
                               .noun = "span",
                               .unnamed = "Unattributed",
                               .limit = HTML_MAX_SLICES / section->network_count};
    for (size_t i = 0; i < track->span_count; i++) {
        const tld_span *span = &track->spans[i];
        const tld_layer *layer = tld_profile_layer(section->profile, span->layer);
        const uint64_t start = tld_subtract_capped(span->start, track->inference->span.start);
        html_add_row(&table,
                     &(struct html_row){{tld_ordinal_cell(layer ? layer->index : 0),
                                         tld_text_cell(layer ? layer->label : NULL),
                                         tld_number_cell(span->duration),
                                         layer ? tld_number_cell(layer->time.median) : TLD_NO_CELL,
                                         tld_number_cell(start)},
                                        layer});
    }
    return html_put_table(&table);
}

static void put_excess(const struct html_section *section, const tld_inference *inference,
                       const struct excess *largest)
{
    tld_writer *out = section->out;
    const tld_layer *layer = tld_profile_layer(section->profile, largest->layer);
    const uint64_t longer = inference->span.duration - section->network->latency.median;
    tld_putf(out, "<p class=excess>It took %s longer than the median. Its largest excess is in <b>",
             tld_duration_text(longer).text);
    if (layer)
        html_label(out, layer);
    else
        tld_put(out, largest->name);
    tld_putf(out, "</b>: %s beyond its own median.</p>\n", tld_duration_text(largest->time).text);
}

static tld_status say_largest_excess(const struct html_section *section,
                                     const tld_inference *inference)
{
    const tld_id id = (tld_id)(inference - section->profile->inferences.at);
    excess_list excesses = {0};
    const tld_status status = find_excesses(section->profile, &id, 1, &excesses);
    if (status == TLD_OK && excesses.count > 0 && excesses.at[0].time > 0)
        put_excess(section, inference, &excesses.at[0]);
    free(excesses.at);
    return status;
}

static tld_status put_figure(const struct html_track *track, bool is_slowest)
{
    const tld_network *network = track->section->network;
    const uint64_t duration = track->inference->span.duration;
    tld_writer *out = track->section->out;
    tld_putf(out, "<figure><figcaption>%s <small>number %" PRIu32 ", %s%s</small></figcaption>\n",
             track->name, track->inference->number, tld_duration_text(duration).text,
             network->by_kernel_time ? "; the host’s time, in which GPU layers only queue work"
                                     : "");
    if (is_slowest)
        TLD_TRY(say_largest_excess(track->section, track->inference));
    html_put_track(track, network->latency.max);
    if (duration < network->latency.max / SQUASHED) {
        tld_put(out, "<details><summary>Enlarged</summary>\n");
        html_put_track(track, duration);
        tld_put(out, "</details>\n");
    }
    TLD_TRY(put_values(track));
    tld_put(out, "</figure>\n");
    return TLD_OK;
}

static tld_status put_timeline(const struct html_section *section, const char *name,
                               const tld_inference *inference, bool is_slowest)
{
    span_list spans = {0};
    tld_status status = list_spans(section->profile, inference, &spans);
    if (status == TLD_OK)
        status = put_figure(&(struct html_track){section, name, inference, spans.at, spans.count},
                            is_slowest);
    free(spans.at);
    return status;
}

tld_status html_timelines(const struct html_section *section)
{
    const tld_inference *slowest = find_slowest(section);
    const tld_inference *typical = slowest;
    /* Where no work was timed, a timeline would show all of it as overhead. */
    if (!slowest || section->network->overhead == TLD_NOT_GIVEN)
        return TLD_OK;
    if (section->network->latency.count == 1)
        return put_timeline(section, "The only inference", slowest, false);
    TLD_TRY(find_typical(section, &typical));
    if (typical != slowest)
        TLD_TRY(put_timeline(section, "A typical inference", typical, false));
    return put_timeline(section, "The slowest inference", slowest, true);
}
