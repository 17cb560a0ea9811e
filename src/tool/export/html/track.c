#include "export/html/track.h"

#include <inttypes.h>

#include "export/html/plot.h"
#include "export/markup.h"
#include "profile/stats.h"

enum {
    MOST_LANES = 6,
    CELLS = 500 /* across the axis; a span narrower than one is not drawn by itself */
};

/* A row of spans that share a thread and a depth. */
struct lane {
    tld_id thread;
    unsigned depth;
};

struct drawing {
    const struct html_track *track;
    tld_writer *out;
    struct axis axis;
    struct lane lanes[MOST_LANES];
    size_t lane_count;
    size_t room; /* for further slices */
    size_t placed;
    size_t merged;
};

static const tld_layer *layer_of(const struct drawing *drawing, const tld_span *span)
{
    return tld_profile_layer(drawing->track->section->profile, span->layer);
}

static struct lane lane_of(const struct drawing *drawing, const tld_span *span)
{
    const tld_layer *layer = layer_of(drawing, span);
    return (struct lane){span->thread,
                         layer ? html_depth(drawing->track->section->profile, layer) : 0};
}

static bool same_lane(struct lane a, struct lane b)
{
    return a.thread == b.thread && a.depth == b.depth;
}

/* Keeps the lanes in order of depth, so that regions lie under their parents. */
static void add_lane(struct drawing *drawing, struct lane lane)
{
    for (size_t i = 0; i < drawing->lane_count; i++)
        if (same_lane(drawing->lanes[i], lane))
            return;
    if (drawing->lane_count == MOST_LANES)
        return;
    size_t place = drawing->lane_count++;
    for (; place > 0 && drawing->lanes[place - 1].depth > lane.depth; place--)
        drawing->lanes[place] = drawing->lanes[place - 1];
    drawing->lanes[place] = lane;
}

/* Where a stretch of time lies on the axis, from 0 to 1. */
struct stretch {
    double left;
    double right;
};

static struct stretch stretch_of(const struct drawing *drawing, uint64_t start, uint64_t end)
{
    const uint64_t origin = drawing->track->inference->span.start;
    return (struct stretch){
        axis_fraction(&drawing->axis, (double)tld_subtract_capped(start, origin)),
        axis_fraction(&drawing->axis, (double)tld_subtract_capped(end, origin))};
}

/* Opens a tag, and leaves it for more attributes. */
static void put_placed(tld_writer *out, struct stretch stretch)
{
    tld_put(out, "<span style=left:");
    tld_put_real(out, 100 * stretch.left, 2);
    tld_put(out, "%;width:");
    tld_put_real(out, 100 * (stretch.right - stretch.left), 2);
    tld_put(out, "%");
}

static bool take_room(struct drawing *drawing, struct stretch stretch)
{
    const bool fits = drawing->room > 0 && (stretch.right - stretch.left) * CELLS >= 1;
    drawing->room -= fits;
    return fits;
}

static void put_slice(const struct drawing *drawing, const tld_span *span, struct stretch stretch)
{
    tld_writer *out = drawing->out;
    const tld_layer *layer = layer_of(drawing, span);
    put_placed(out, stretch);
    tld_putf(out, " class=\"slice c%u\" title=\"", html_colour(drawing->track->section, layer));
    if (layer)
        html_label(out, layer);
    else
        tld_put(out, "Unattributed");
    tld_putf(out, ": %s\">", tld_duration_text(span->duration).text);
    if (layer)
        tld_putf(out, "<b>#%" PRIu32 "</b>", layer->index);
    tld_put(out, "<i>");
    html_text(out, layer ? layer->name : "Unattributed", HTML_NAME_BYTES);
    tld_put(out, "</i></span>\n");
}

static void put_gap(struct drawing *drawing, uint64_t start, uint64_t end)
{
    const struct stretch stretch = stretch_of(drawing, start, end);
    if (!take_room(drawing, stretch))
        return;
    put_placed(drawing->out, stretch);
    tld_putf(drawing->out,
             " class=\"slice overhead\" title=\"Overhead: %s\"><b>Overhead</b></span>\n",
             tld_duration_text(end - start).text);
}

/* The stretches of the inference in which no workload runs, on any thread. */
static void put_overhead(struct drawing *drawing)
{
    const struct html_track *track = drawing->track;
    const uint64_t end = track->inference->span.start + track->inference->span.duration;
    uint64_t covered = track->inference->span.start;
    for (size_t i = 0; i < track->span_count; i++) {
        const tld_span *span = &track->spans[i];
        const tld_layer *layer = layer_of(drawing, span);
        if (layer && layer->is_region)
            continue;
        put_gap(drawing, covered, TLD_MIN(span->start, end));
        covered = TLD_MAX(covered, span->start + span->duration);
    }
    put_gap(drawing, covered, end);
}

/* A strip along the foot of the lane, where it hides no slice. */
static void put_merged(tld_writer *out, const bool busy[CELLS])
{
    tld_putf(out,
             "<svg aria-hidden=true viewBox=\"0 0 %d 1\" preserveAspectRatio=none><path "
             "class=merged d=\"",
             CELLS);
    for (int cell = 0; cell < CELLS; cell++) {
        const int first = cell;
        while (cell < CELLS && busy[cell])
            cell++;
        if (cell > first)
            tld_putf(out, "M%d .5H%d", first, cell);
    }
    tld_put(out, "\"/></svg>");
}

static int cell_at(double fraction)
{
    return TLD_MIN((int)(fraction * CELLS), CELLS - 1);
}

static void put_spans(struct drawing *drawing, struct lane lane)
{
    const struct html_track *track = drawing->track;
    bool busy[CELLS] = {0};
    for (size_t i = 0; i < track->span_count; i++) {
        const tld_span *span = &track->spans[i];
        if (!same_lane(lane_of(drawing, span), lane))
            continue;
        const struct stretch stretch =
            stretch_of(drawing, span->start, span->start + span->duration);
        drawing->placed++;
        if (take_room(drawing, stretch)) {
            put_slice(drawing, span, stretch);
            continue;
        }
        for (int cell = cell_at(stretch.left); cell <= cell_at(stretch.right); cell++)
            busy[cell] = true;
        drawing->merged++;
    }
    put_merged(drawing->out, busy);
}

static void put_lanes(struct drawing *drawing)
{
    bool has_threads = false;
    for (size_t i = 1; i < drawing->lane_count; i++)
        has_threads |= drawing->lanes[i].thread != drawing->lanes[0].thread;
    for (size_t i = 0; i < drawing->lane_count; i++) {
        const tld_id thread = drawing->lanes[i].thread;
        if (has_threads && thread != TLD_NONE && (i == 0 || thread != drawing->lanes[i - 1].thread))
            tld_putf(drawing->out, "<small>Thread %" PRIu32 "</small>", thread + 1);
        tld_put(drawing->out, "<div class=lane>");
        if (i == 0)
            put_overhead(drawing);
        put_spans(drawing, drawing->lanes[i]);
        tld_put(drawing->out, "</div>\n");
    }
}

static void put_axis(tld_writer *out, const struct axis *axis)
{
    tld_put(out, "<div class=ticks>");
    for (unsigned tick = 0; tick <= axis->steps; tick++) {
        tld_put(out, "<span>");
        axis_put_tick(out, axis, tick);
        tld_put(out, "</span>");
    }
    tld_put(out, "</div><p>");
    axis_put_title(out, axis);
    tld_put(out, "</p>");
}

static void put_legend(const struct drawing *drawing)
{
    tld_putf(
        drawing->out,
        "<p class=\"aside legend\"><span><i class=overhead></i>Overhead, in no layer: %s</span>",
        tld_duration_text(drawing->track->inference->overhead).text);
    if (drawing->merged > 0)
        tld_putf(drawing->out,
                 " <span><i class=strip></i>%zu span%s too short or too many to draw</span>",
                 drawing->merged, tld_plural(drawing->merged));
    tld_put(drawing->out, "</p>\n");
    html_left_out(drawing->out, drawing->placed, drawing->track->span_count, "span",
                  ", on further threads or depths");
}

void html_put_track(const struct html_track *track, uint64_t extent)
{
    struct drawing drawing = {track, track->section->out,
                              time_axis("Time since the inference began", 0, extent),
                              .room = HTML_MAX_SLICES / track->section->network_count};
    for (size_t i = 0; i < track->span_count; i++)
        add_lane(&drawing, lane_of(&drawing, &track->spans[i]));
    if (drawing.lane_count == 0)
        add_lane(&drawing, (struct lane){TLD_NONE});

    tld_putf(drawing.out,
             "<div class=track role=img aria-label=\"%s: timeline of its %s\" style=--steps:%u>\n",
             track->name, tld_duration_text(track->inference->span.duration).text,
             drawing.axis.steps);
    put_lanes(&drawing);
    put_axis(drawing.out, &drawing.axis);
    tld_put(drawing.out, "</div>\n");
    put_legend(&drawing);
}
