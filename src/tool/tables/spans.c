/* Each inference that ended, and each run of a layer that counts in the statistics. */
#include "profile/store.h"
#include "tables/table.h"

static tld_cell thread_cell(const tld_profile *profile, tld_id thread)
{
    return thread == TLD_NONE ? TLD_NO_CELL : tld_number_cell(profile->threads.at[thread].id);
}

#define INFERENCE_COLUMNS(X)                                                                       \
    X(INFERENCE_NETWORK, "network", NUMBER, 0, "its network's number")                             \
    X(INFERENCE_NUMBER, "inference", NUMBER, 0, "its number in that network")                      \
    X(INFERENCE_THREAD, "thread_id", NUMBER, 0, "the thread that started it")                      \
    X(INFERENCE_START, "start_ns", TIMESTAMP, 0, "when, on the application's clock")               \
    X(INFERENCE_DURATION, "duration_ns", DURATION, 0, "how long it took")                          \
    X(INFERENCE_OVERHEAD, "overhead_ns", DURATION, 0, "how much of that is in no workload")        \
    X(INFERENCE_FAILED, "failed", NUMBER, 0, "1 if it failed, and so has no duration")             \
    X(INFERENCE_ASYNCHRONOUS, "asynchronous", NUMBER, 0, "1 if it was, and so has no duration")
COLUMN_IDS(INFERENCE_COLUMNS);

static bool has_ended(const tld_profile *profile, tld_id id)
{
    const tld_inference *inference = &profile->inferences.at[id];
    return (inference->finished || inference->failed) && !inference->skipped;
}

static tld_status list_inferences(struct rows *rows)
{
    return rows_list(rows, rows->from.run->profile->inferences.count, has_ended);
}

static void fill_inference(const struct rows *rows, size_t row, tld_cell *cells)
{
    const tld_profile *profile = rows->from.run->profile;
    const tld_inference *inference = &profile->inferences.at[rows->ids[row]];
    const bool measured = tld_inference_counts(inference);
    cells[INFERENCE_NETWORK] = network_cell(profile, inference->span.network);
    cells[INFERENCE_NUMBER] = tld_number_cell(inference->number);
    cells[INFERENCE_THREAD] = thread_cell(profile, inference->span.thread);
    cells[INFERENCE_START] =
        tld_optional_cell(!profile->traits.lacks_starts, inference->span.start);
    cells[INFERENCE_DURATION] = tld_optional_cell(measured, inference->span.duration);
    const bool has_overhead =
        profile->networks.at[inference->span.network].overhead != TLD_NOT_GIVEN;
    cells[INFERENCE_OVERHEAD] = tld_optional_cell(measured && has_overhead, inference->overhead);
    cells[INFERENCE_FAILED] = rare_count_cell(rows, inference->failed);
    cells[INFERENCE_ASYNCHRONOUS] = rare_count_cell(rows, inference->asynchronous);
}

const struct table inferences_table = {
    TABLE("report", "inferences", "Inferences", INFERENCE_COLUMNS),
    .flags = TABLE_ON_REQUEST,
    .needs = NEED_PROFILE,
    .keys = {"network, inference"},
    .list = list_inferences,
    .fill = fill_inference,
};

#define SPAN_COLUMNS(X)                                                                            \
    X(SPAN_NETWORK, "network", NUMBER, 0, "its network's number")                                  \
    X(SPAN_INFERENCE, "inference", NUMBER, 0, "the number of the inference that it is in")         \
    X(SPAN_INDEX, "index", NUMBER, 0, "its layer's number")                                        \
    X(SPAN_LAYER, "layer", TEXT, 0, "that layer's name")                                           \
    X(SPAN_BACKEND, "backend", TEXT, 0, "what ran it")                                             \
    X(SPAN_THREAD, "thread_id", NUMBER, 0, "the thread that started it")                           \
    X(SPAN_START, "start_ns", TIMESTAMP, 0, "when, on the application's clock")                    \
    X(SPAN_DURATION, "duration_ns", DURATION, 0, "how long it took")                               \
    X(SPAN_GUID, "guid", GUID, DETAIL, "its entity in the stream")
COLUMN_IDS(SPAN_COLUMNS);

static bool span_counts(const tld_profile *profile, tld_id id)
{
    return tld_span_counts(profile, &profile->spans.at[id]);
}

static tld_status list_spans(struct rows *rows)
{
    return rows_list(rows, rows->from.run->profile->spans.count, span_counts);
}

static void fill_span(const struct rows *rows, size_t row, tld_cell *cells)
{
    const tld_profile *profile = rows->from.run->profile;
    const tld_span *span = &profile->spans.at[rows->ids[row]];
    const tld_layer *layer = tld_profile_layer(profile, span->layer);
    const tld_inference *inference = tld_profile_inference(profile, span->inference);
    cells[SPAN_NETWORK] = network_cell(profile, span->network);
    cells[SPAN_INFERENCE] = tld_ordinal_cell(inference ? inference->number : 0);
    cells[SPAN_INDEX] = tld_ordinal_cell(layer ? layer->index : 0);
    cells[SPAN_LAYER] = tld_text_cell(layer ? layer->name : NULL);
    cells[SPAN_BACKEND] = tld_text_cell(layer ? layer->backend : NULL);
    cells[SPAN_THREAD] = thread_cell(profile, span->thread);
    cells[SPAN_START] = tld_optional_cell(!profile->traits.lacks_starts, span->start);
    cells[SPAN_DURATION] = tld_number_cell(span->duration);
    cells[SPAN_GUID] = tld_optional_cell(span->guid != TLD_NO_GUID, span->guid);
}

const struct table spans_table = {
    TABLE("report", "spans", "Spans", SPAN_COLUMNS),
    .flags = TABLE_ON_REQUEST,
    .needs = NEED_PROFILE | NEED_SPANS,
    .keys = {"network, \"index\"", "network, inference"},
    .list = list_spans,
    .fill = fill_span,
};
