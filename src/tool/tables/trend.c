/* What trend has found: a row for each network or layer in each run, and for each step. */
#include "compare/trend.h"

#include <stdlib.h>

#include "tables/table.h"

/* A row of `runs` or `layers`. A run that has no network has no track or point. */
struct sighting {
    size_t run;
    const struct track *track;
    const struct point *point;
};

static const struct sighting *sighting_of(const struct rows *rows, size_t row)
{
    return (const struct sighting *)rows->items + row;
}

static tld_status list_sightings(struct rows *rows, const track_list *tracks, bool every_run)
{
    const struct trend *trend = rows->from.trend;
    size_t most = trend->run_count;
    for (size_t i = 0; i < tracks->count; i++)
        most += tracks->at[i].points.count;
    struct sighting *sightings = rows->items = calloc(most + 1, sizeof *sightings);
    for (size_t run = 0; sightings && run < trend->run_count; run++) {
        const size_t earlier = rows->all.count;
        for (size_t i = 0; i < tracks->count; i++) {
            const struct point *point = point_in_run(&tracks->at[i], run);
            if (point)
                sightings[rows->all.count++] = (struct sighting){run, &tracks->at[i], point};
        }
        if (every_run && rows->all.count == earlier)
            sightings[rows->all.count++] = (struct sighting){run};
    }
    return sightings ? TLD_OK : TLD_E_MEMORY;
}

#define RUN_COLUMNS(X)                                                                             \
    X(RUN_NUMBER, "run", NUMBER, 0, "its number, from 1")                                          \
    X(RUN_FILE, "file", TEXT, 0, "its capture")                                                    \
    X(RUN_NETWORK, "network", NUMBER, CONTEXT, "its number in the first run that has it")          \
    X(RUN_MEDIAN, "median_ns", DURATION, 0, "the median inference")                                \
    X(RUN_RATIO, "ratio", REAL, 0, "that over the first run's")                                    \
    X(RUN_VERDICT, "verdict", TEXT, 0, "same, slower, faster, added, removed or inconclusive")
COLUMN_IDS(RUN_COLUMNS);

static tld_status list_runs(struct rows *rows)
{
    return list_sightings(rows, &rows->from.trend->networks, true);
}

static void fill_run(const struct rows *rows, size_t row, tld_cell *cells)
{
    const struct sighting *sighting = sighting_of(rows, row);
    const struct point *point = sighting->point;
    cells[RUN_NUMBER] = tld_number_cell(sighting->run + 1);
    cells[RUN_FILE] = tld_text_cell(rows->from.trend->runs[sighting->run].file);
    cells[RUN_NETWORK] = tld_ordinal_cell(point ? sighting->track->number : 0);
    cells[RUN_MEDIAN] = time_cell(point ? point->median : NAN);
    cells[RUN_RATIO] = tld_real_cell(point ? point->ratio : NAN);
    cells[RUN_VERDICT] = tld_text_cell(verdict_name(point ? point->verdict : VERDICT_INCONCLUSIVE));
}

const struct table trend_runs_table = {
    TABLE("trend", "runs", "Runs", RUN_COLUMNS),
    .list = list_runs,
    .fill = fill_run,
};

#define POINT_COLUMNS(X)                                                                           \
    X(POINT_RUN, "run", NUMBER, 0, "the run's number, from 1")                                     \
    X(POINT_NETWORK, "network", NUMBER, CONTEXT, "its network's number, as in runs")               \
    X(POINT_INDEX, "index", NUMBER, 0, "its number in that run")                                   \
    X(POINT_NAME, "layer", TEXT, 0, "its name in that run")                                        \
    X(POINT_MEDIAN, "median_ns", DURATION, 0, "its median time")                                   \
    X(POINT_RATIO, "ratio", REAL, 0,                                                               \
      "that over the first run's; of means if a file has no samples")                              \
    X(POINT_VERDICT, "verdict", TEXT, 0, "as for a run, or backend or count if that changed")
COLUMN_IDS(POINT_COLUMNS);

static tld_status list_points(struct rows *rows)
{
    return list_sightings(rows, &rows->from.trend->layers, false);
}

static void fill_point(const struct rows *rows, size_t row, tld_cell *cells)
{
    const struct sighting *sighting = sighting_of(rows, row);
    const struct point *point = sighting->point;
    const tld_layer *layer = layer_at(rows->from.trend, sighting->track, point);
    cells[POINT_RUN] = tld_number_cell(sighting->run + 1);
    cells[POINT_NETWORK] = tld_ordinal_cell(sighting->track->number);
    cells[POINT_INDEX] = tld_optional_cell(point->id != TLD_NONE, layer->index);
    cells[POINT_NAME] = tld_text_cell(layer->name);
    cells[POINT_MEDIAN] = time_cell(point->median);
    if (rows->from.trend->runs->by_means && cells[POINT_MEDIAN].present)
        cells[POINT_MEDIAN] = statistic_cell(&layer->time, layer->time.median);
    cells[POINT_RATIO] = tld_real_cell(point->ratio);
    cells[POINT_VERDICT] = tld_text_cell(verdict_name(point->verdict));
}

const struct table trend_layers_table = {
    TABLE("trend", "layers", "Layers", POINT_COLUMNS),
    .flags = TABLE_MAIN,
    .list = list_points,
    .fill = fill_point,
};

#define STEP_COLUMNS(X)                                                                            \
    X(STEP_RUN, "run", NUMBER, 0, "the first run at the new level")                                \
    X(STEP_FILE, "file", TEXT, 0, "its capture")                                                   \
    X(STEP_NETWORK, "network", NUMBER, CONTEXT, "the network's number, as in runs")                \
    X(STEP_LAYER, "layer", TEXT, 0, "the layer's name in that run")                                \
    X(STEP_RATIO, "ratio", REAL, 0, "the new level over the old, with the drift taken out")        \
    X(STEP_INDEX, "index", NUMBER, LESSER, "the layer's number in that run")
COLUMN_IDS(STEP_COLUMNS);

static tld_status list_steps(struct rows *rows)
{
    rows->all.count = rows->from.trend->steps.count;
    return TLD_OK;
}

static void fill_step(const struct rows *rows, size_t row, tld_cell *cells)
{
    const struct trend *trend = rows->from.trend;
    const struct step *step = &trend->steps.at[row];
    const tld_layer *layer = layer_at(trend, step->track, point_in_run(step->track, step->run));
    cells[STEP_RUN] = tld_number_cell(step->run + 1);
    cells[STEP_FILE] = tld_text_cell(trend->runs[step->run].file);
    cells[STEP_NETWORK] = tld_ordinal_cell(step->track->number);
    cells[STEP_LAYER] = tld_text_cell(layer->name);
    cells[STEP_RATIO] = tld_real_cell(step->ratio);
    cells[STEP_INDEX] = tld_number_cell(layer->index);
}

const struct table trend_steps_table = {
    TABLE("trend", "steps", "Steps", STEP_COLUMNS),
    .list = list_steps,
    .fill = fill_step,
};
