/* The tables of top: a row for each network that ran in the window, and for each of its layers. */
#include "tables/table.h"
#include "top/snapshot.h"

/* clang-format off */
#define SHARED_COLUMNS(X, P)                                                                       \
    X(P##UPDATE, "update", NUMBER, DETAIL, "which printing of the tables, from 1")                 \
    X(P##APPLICATION, "application", NUMBER, 0, "its number, in order of appearance")              \
    X(P##NETWORK, "network", NUMBER, CONTEXT, "its number in that application")
/* clang-format on */

#define SUMMARY_COLUMNS(X)                                                                         \
    SHARED_COLUMNS(X, )                                                                            \
    X(INFERENCES, "inferences", NUMBER, 0, "how many were finished in the window")                 \
    X(RATE, "per_second", REAL, 0, "that many, over the window's length")                          \
    X(FASTEST, "min_ns", DURATION, LESSER, "the fastest inference")                                \
    X(MEDIAN, "median_ns", DURATION, 0, "the median inference, within 1%")                         \
    X(P95, "p95_ns", DURATION, 0, "the 95th percentile, within 1%")                                \
    X(SLOWEST, "max_ns", DURATION, LESSER, "the slowest inference")                                \
    X(MEAN, "mean_ns", DURATION, DETAIL, "the mean inference")                                     \
    X(FAILED, "failed", NUMBER, DETAIL, "how many more failed")                                    \
    X(UNFINISHED, "unfinished", NUMBER, DETAIL, "how many more did not arrive whole")              \
    X(ASYNCHRONOUS, "asynchronous", NUMBER, DETAIL, "how many of the finished have no latency")    \
    X(LENGTH, "window_ns", DURATION, DETAIL, "the window's length")                                \
    X(END, "end_ns", TIMESTAMP, DETAIL, "its end, by the application's clock")                     \
    X(STATE, "state", TEXT, DETAIL, "starting, running, idle or ended")                            \
    X(PID, "pid", NUMBER, DETAIL, "the application's process id")                                  \
    X(PROCESS, "process", TEXT, DETAIL, "its name")
COLUMN_IDS(SUMMARY_COLUMNS);

#define LAYER_COLUMNS(X)                                                                           \
    SHARED_COLUMNS(X, LAYER_)                                                                      \
    X(LAYER_INDEX, "index", NUMBER, 0, "its place in the network, from 1")                         \
    X(LAYER_NAME, "layer", TEXT, 0, "its name")                                                    \
    X(LAYER_OPERATOR, "operator", TEXT, LESSER, "the kind of layer, if known")                     \
    X(LAYER_BACKEND, "backend", TEXT, CONTEXT, "where it runs")                                    \
    X(LAYER_COUNT, "count", NUMBER, LESSER, "how often it ran in the window")                      \
    X(LAYER_MEAN, "mean_ns", DURATION, 0, "its mean time")                                         \
    X(LAYER_MAX, "max_ns", DURATION, LESSER, "its longest time")                                   \
    X(LAYER_TOTAL, "total_ns", DURATION, LESSER, "all its time in the window")                     \
    X(LAYER_SHARE, "share", PERCENT, 0, "that, as a part of its network's workload time")
COLUMN_IDS(LAYER_COLUMNS);

/* Both tables start with these. People need no number for the only application. */
static void fill_shared(const struct rows *rows, const struct application *application,
                        uint32_t network, tld_cell *cells)
{
    const struct snapshot *snapshot = rows->from.snapshot;
    const bool needed = snapshot->monitor->count > 1 || !rows->brief;
    cells[UPDATE] = tld_number_cell(snapshot->number);
    cells[APPLICATION] = tld_optional_cell(needed, application->number);
    cells[NETWORK] = tld_ordinal_cell(network);
}

static tld_status list_networks(struct rows *rows)
{
    rows->all.count = rows->from.snapshot->networks.count;
    return TLD_OK;
}

static void fill_network(const struct rows *rows, size_t row, tld_cell *cells)
{
    static const char *const states[] = {
        [STARTING] = "starting", [RUNNING] = "running", [IDLE] = "idle", [ENDED] = "ended"};
    static const struct network_figures at_rest;
    const struct network_row *item = &rows->from.snapshot->networks.at[row];
    const struct application *application = item->application;
    const struct figures *figures = &application->figures;
    const struct network_figures *network = item->network ? item->network : &at_rest;
    const tld_stats *latency = &network->latency;
    fill_shared(rows, application, network->number, cells);
    cells[INFERENCES] = tld_number_cell(network->inferences);
    cells[RATE] = tld_real_cell(network->rate);
    cells[FASTEST] = statistic_cell(latency, latency->min);
    cells[MEDIAN] = statistic_cell(latency, latency->median);
    cells[P95] = statistic_cell(latency, latency->p95);
    cells[SLOWEST] = statistic_cell(latency, latency->max);
    cells[MEAN] = statistic_cell(latency, latency->mean);
    cells[FAILED] = tld_number_cell(network->failed);
    cells[UNFINISHED] = tld_number_cell(network->unfinished);
    cells[ASYNCHRONOUS] = tld_number_cell(network->asynchronous);
    cells[LENGTH] = tld_optional_cell(figures->end > 0, figures->end - figures->start);
    cells[END] = tld_ordinal_cell(figures->end);
    cells[STATE] = tld_text_cell(states[application->activity]);
    cells[PID] = tld_ordinal_cell(application->pid);
    cells[PROCESS] = tld_text_cell(*application->process ? application->process : NULL);
}

const struct table top_summary_table = {
    TABLE("top", "summary", "Summary", SUMMARY_COLUMNS),
    .list = list_networks,
    .fill = fill_network,
};

static tld_status list_layers(struct rows *rows)
{
    rows->all.count = rows->from.snapshot->layers.count;
    return TLD_OK;
}

static void fill_layer(const struct rows *rows, size_t row, tld_cell *cells)
{
    const struct layer_row *item = &rows->from.snapshot->layers.at[row];
    const struct layer_figures *layer = item->layer;
    fill_shared(rows, item->application, layer->network, cells);
    cells[LAYER_INDEX] = tld_ordinal_cell(layer->index);
    cells[LAYER_NAME] = tld_text_cell(layer->name);
    cells[LAYER_OPERATOR] = tld_text_cell(layer->op_type);
    cells[LAYER_BACKEND] = tld_text_cell(layer->backend);
    cells[LAYER_COUNT] = tld_number_cell(layer->count);
    cells[LAYER_MEAN] = tld_number_cell(layer->total / layer->count);
    cells[LAYER_MAX] = tld_number_cell(layer->max);
    cells[LAYER_TOTAL] = tld_number_cell(layer->total);
    cells[LAYER_SHARE] = tld_real_cell(layer->share);
}

const struct table top_layers_table = {
    TABLE("top", "layers", "Layers", LAYER_COLUMNS),
    .flags = TABLE_MAIN,
    .list = list_layers,
    .fill = fill_layer,
};

#define NOTE_COLUMNS(X)                                                                            \
    X(NOTE_UPDATE, "update", NUMBER, DETAIL, "which printing of the tables, from 1")               \
    X(NOTE_SEVERITY, "severity", TEXT, 0, "error, warning or note")                                \
    X(NOTE_RULE, "rule", TEXT, 0, "its name, as in check")                                         \
    X(NOTE_MESSAGE, "message", TEXT, PROSE, "what the figures lack")
COLUMN_IDS(NOTE_COLUMNS);

static tld_status list_notes(struct rows *rows)
{
    rows->all.count = rows->from.snapshot->notes.items.count;
    return TLD_OK;
}

static void fill_note(const struct rows *rows, size_t row, tld_cell *cells)
{
    const struct snapshot *snapshot = rows->from.snapshot;
    const tld_problem *note = &snapshot->notes.items.at[row].problem;
    cells[NOTE_UPDATE] = tld_number_cell(snapshot->number);
    cells[NOTE_SEVERITY] = tld_text_cell(tld_severity_name(note->severity));
    cells[NOTE_RULE] = tld_text_cell(note->rule);
    cells[NOTE_MESSAGE] = tld_text_cell(note->message);
}

const struct table top_notes_table = {
    TABLE("top", "notes", "Notes", NOTE_COLUMNS),
    .flags = TABLE_ON_REQUEST | TABLE_OR_IF_ANY,
    .list = list_notes,
    .fill = fill_note,
};
