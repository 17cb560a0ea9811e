#include "export/merge/timing.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "common/clock_labels.h"
#include "profile/stats.h"
#include "profile/store.h"

/* A stream does not name its clock. These have been measured; of the rest only the times tell. */
static const struct {
    const char *software;
    enum clock_kind clock;
} releases[] = {
    {"Armnn 22.0", RAW_CLOCK},       /* 20.08 */
    {"Armnn 33.0", MONOTONIC_CLOCK}, /* 23.08 */
};

const char *clock_name(enum clock_kind clock)
{
    static const char *const names[] = {
        [MONOTONIC_CLOCK] = "CLOCK_MONOTONIC", [RAW_CLOCK] = "CLOCK_MONOTONIC_RAW"};
    return names[clock];
}

struct extent extent_of(const tld_span *span)
{
    return (struct extent){span->start, tld_add_capped(span->start, span->duration)};
}

struct extent extent_union(struct extent a, struct extent b)
{
    return (struct extent){TLD_MIN(a.start, b.start), TLD_MAX(a.end, b.end)};
}

bool extent_is_empty(struct extent extent)
{
    return extent.end < extent.start;
}

struct extent extent_convert(const struct readings *readings, struct extent extent)
{
    if (extent_is_empty(extent))
        return extent;
    return (struct extent){readings_convert(readings, extent.start),
                           readings_convert(readings, extent.end)};
}

bool extents_overlap(struct extent a, struct extent b)
{
    return TLD_MAX(a.start, b.start) <= TLD_MIN(a.end, b.end);
}

static void include(struct timing *timing, uint64_t time)
{
    timing->extent = extent_union(timing->extent, (struct extent){time, time});
}

static void measure_extent(struct timing *timing, const tld_profile *profile)
{
    for (size_t i = 0; i < profile->inferences.count; i++)
        timing->extent = extent_union(timing->extent, extent_of(&profile->inferences.at[i].span));
    for (size_t i = 0; i < profile->spans.count; i++)
        timing->extent = extent_union(timing->extent, extent_of(&profile->spans.at[i]));
    for (size_t id = 0; id < profile->series.count; id++) {
        const tld_series *series = &profile->series.at[id];
        for (size_t i = 0; series->is_timed && i < series->point_count; i++)
            include(timing, series->points[i].timestamp);
    }
}

static tld_status read_labels(struct timing *timing, const tld_model *model)
{
    for (size_t i = 0; i < tld_model_count(model, TLD_RECORD_LABEL); i++) {
        const char *label = tld_model_label(model, i).value;
        if (!timing->boot && tld_starts_with(label, TLD_BOOT_LABEL))
            timing->boot = label + strlen(TLD_BOOT_LABEL);
        TLD_TRY(readings_take(&timing->readings, label));
    }
    for (size_t i = 0; i < timing->readings.pairs.count; i++)
        include(timing, timing->readings.pairs.at[i].monotonic);
    return TLD_OK;
}

tld_status timing_read(struct timing *timing, const struct run *run)
{
    const tld_metadata *metadata = &run->stream.metadata;
    *timing = (struct timing){run, BY_ARMNN, .extent = NO_EXTENT};
    measure_extent(timing, run->profile);
    if (run->stream.number == 0) {
        timing->producer = BY_JSON_PROFILER;
        timing->is_made_up = timing->extent.start == 0;
        timing->clock = timing->is_made_up ? UNKNOWN_CLOCK : RAW_CLOCK;
    } else if (tld_starts_with(metadata->software, TLD_TRACER_SOFTWARE)) {
        timing->producer = BY_TRACER;
        timing->clock = MONOTONIC_CLOCK;
        return read_labels(timing, run->model);
    }
    for (size_t i = 0; i < TLD_COUNT(releases); i++)
        if (tld_same_text(metadata->software, releases[i].software))
            timing->clock = releases[i].clock;
    return TLD_OK;
}

void timing_free(struct timing *timing)
{
    free(timing->readings.pairs.at);
}
