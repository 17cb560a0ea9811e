#include "export/html/timeline.h"

#include <inttypes.h>

#include "export/html/plot.h"
#include "export/markup.h"

enum {
    WIDTH = 948,
    LANE_HEIGHT = 26,
    SLICE_HEIGHT = 22,
    MOST_LANES = 6,
    CELL_WIDTH = 4,
    CELLS = WIDTH / CELL_WIDTH + 1,
    LETTER_WIDTH = 7,
    MOST_LETTERS = 30
};

/* A row of spans that share a thread and a depth. */
struct lane {
    tld_id thread;
    unsigned depth;
    bool busy[CELLS]; /* where there are spans that are not drawn one by one */
};

struct timeline {
    const struct html_section *section;
    const tld_inference *inference;
    struct plot plot;
    struct lane lanes[MOST_LANES];
    int lane_count;
    size_t drawn;
    size_t merged;
    size_t omitted; /* for want of a lane */
};

typedef void span_fn(struct timeline *timeline, const tld_span *span);

static void for_each_span(struct timeline *timeline, span_fn *visit)
{
    const tld_profile *profile = timeline->section->profile;
    const tld_id inference = (tld_id)(timeline->inference - profile->inferences.at);
    for (size_t i = 0; i < profile->spans.count; i++)
        if (profile->spans.at[i].inference == inference)
            visit(timeline, &profile->spans.at[i]);
}

static unsigned depth_of(const struct timeline *timeline, const tld_span *span)
{
    const tld_layer *layer = tld_profile_layer(timeline->section->profile, span->layer);
    return layer ? html_depth(timeline->section->profile, layer) : 0;
}

/* The span's lane, or `lane_count` if it has none. */
static int find_lane(const struct timeline *timeline, const tld_span *span)
{
    const unsigned depth = depth_of(timeline, span);
    int lane = 0;
    while (lane < timeline->lane_count &&
           (timeline->lanes[lane].thread != span->thread || timeline->lanes[lane].depth != depth))
        lane++;
    return lane;
}

/* Keeps the lanes in order of depth, so that regions lie under their parents. */
static void add_lane(struct timeline *timeline, const tld_span *span)
{
    if (timeline->lane_count == MOST_LANES || find_lane(timeline, span) < timeline->lane_count)
        return;
    const unsigned depth = depth_of(timeline, span);
    int place = timeline->lane_count++;
    for (; place > 0 && timeline->lanes[place - 1].depth > depth; place--)
        timeline->lanes[place] = timeline->lanes[place - 1];
    timeline->lanes[place] = (struct lane){.thread = span->thread, .depth = depth};
}

static void put_slice(const struct timeline *timeline, const tld_span *span, int x, int y,
                      int width)
{
    tld_writer *out = timeline->plot.out;
    const tld_layer *layer = tld_profile_layer(timeline->section->profile, span->layer);
    tld_putf(out, "<rect class=\"slice c%u\" x=%d y=%d width=%d height=%d><title>",
             html_colour(timeline->section, span->layer), x, y, width, SLICE_HEIGHT);
    if (layer)
        html_label(out, layer);
    else
        tld_put(out, "Unattributed");
    tld_putf(out, ": %s</title></rect>", tld_duration_text(span->duration).text);

    const size_t letters = TLD_MIN((size_t)(width / LETTER_WIDTH), MOST_LETTERS);
    if (layer && letters > 5) {
        tld_putf(out, "<text class=label x=%d y=%d>", x + 4, y + 15);
        html_text(out, layer->label, letters - 1);
        tld_put(out, "</text>");
    }
    tld_put_char(out, '\n');
}

static void place_span(struct timeline *timeline, const tld_span *span)
{
    const int lane = find_lane(timeline, span);
    if (lane == timeline->lane_count) {
        timeline->omitted++;
        return;
    }
    const uint64_t origin = timeline->inference->span.start;
    const double start =
        span->start >= origin ? (double)(span->start - origin) : -(double)(origin - span->start);
    const int left = plot_x(&timeline->plot, start);
    const int right = plot_x(&timeline->plot, start + (double)span->duration);
    if (right - left > 1 && timeline->drawn < timeline->section->max_slices) {
        put_slice(timeline, span, left, lane * LANE_HEIGHT, right - left);
        timeline->drawn++;
        return;
    }
    for (int cell = left / CELL_WIDTH; cell <= right / CELL_WIDTH; cell++)
        timeline->lanes[lane].busy[cell] = true;
    timeline->merged++;
}

/* A strip along the foot of the lane, where it hides no slice. */
static void put_merged(tld_writer *out, const struct lane *lane, int y)
{
    tld_put(out, "<path class=merged d=\"");
    for (int cell = 0; cell < CELLS; cell++) {
        const int first = cell;
        while (cell < CELLS && lane->busy[cell])
            cell++;
        if (cell > first)
            tld_putf(out, "M%d %dH%d", first * CELL_WIDTH, y, cell * CELL_WIDTH);
    }
    tld_put(out, "\"/>\n");
}

static void put_lanes(struct timeline *timeline)
{
    tld_writer *out = timeline->plot.out;
    tld_putf(out, "<rect class=extent width=%d height=%d></rect>\n",
             plot_x(&timeline->plot, (double)timeline->inference->span.duration),
             timeline->plot.height);
    for_each_span(timeline, place_span);
    for (int i = 0; i < timeline->lane_count; i++) {
        const struct lane *lane = &timeline->lanes[i];
        put_merged(out, lane, i * LANE_HEIGHT + SLICE_HEIGHT + 2);
        if (lane->thread != TLD_NONE)
            tld_putf(out, "<text class=end x=-8 y=%d>Thread %" PRIu32 "</text>\n",
                     i * LANE_HEIGHT + 15, lane->thread + 1);
    }
}

static void put_timeline(const struct html_section *section, const char *title,
                         const tld_inference *inference, uint64_t extent)
{
    tld_writer *out = section->out;
    struct timeline timeline = {.section = section, .inference = inference};
    for_each_span(&timeline, add_lane);
    timeline.plot =
        (struct plot){.out = out,
                      .width = WIDTH,
                      .height = LANE_HEIGHT * (timeline.lane_count > 0 ? timeline.lane_count : 1),
                      .x = time_axis("Time since the inference began", 0, extent)};

    tld_putf(out, "<figure><figcaption>%s <small>number %" PRIu32 ", %s</small></figcaption>\n",
             title, inference->number, tld_duration_text(inference->span.duration).text);
    plot_open(&timeline.plot);
    put_lanes(&timeline);
    plot_close(&timeline.plot);
    if (timeline.merged > 0)
        tld_putf(out,
                 "<p class=aside>The strip below the slices marks %zu span%s too short or too "
                 "many to draw.</p>\n",
                 timeline.merged, tld_plural(timeline.merged));
    html_left_out(out, timeline.drawn + timeline.merged,
                  timeline.drawn + timeline.merged + timeline.omitted,
                  "spans, on further threads or depths");
    tld_put(out, "</figure>\n");
}

static const tld_inference *closest_to(const struct html_section *section, uint64_t time)
{
    const tld_inference *closest = NULL;
    uint64_t least = 0;
    for (size_t i = 0; i < section->network->inference_count; i++) {
        const tld_inference *inference = html_measured(section, i);
        if (!inference)
            continue;
        const uint64_t duration = inference->span.duration;
        const uint64_t distance = duration > time ? duration - time : time - duration;
        if (!closest || distance < least) {
            closest = inference;
            least = distance;
        }
    }
    return closest;
}

void html_timelines(const struct html_section *section)
{
    const tld_stats *latency = &section->network->latency;
    const tld_inference *typical = closest_to(section, latency->median);
    const tld_inference *slowest = closest_to(section, latency->max);
    if (!typical || !slowest)
        return;
    /* One scale lets the eye compare the two, unless it would squash the typical one. */
    const bool comparable = latency->max / 3 <= typical->span.duration;
    if (typical != slowest)
        put_timeline(section, "A typical inference", typical,
                     comparable ? latency->max : typical->span.duration);
    put_timeline(section, latency->count > 1 ? "The slowest inference" : "The only inference",
                 slowest, latency->max);
}
