#include "tables/counters.h"

#include "base/text.h"
#include "model/counters.h"
#include "profile/store.h"

/* People are not shown a scaled value that only repeats the raw one. */
static tld_cell scaled_cell(const struct rows *rows, uint64_t value, double multiplier)
{
    const bool repeats = multiplier == 1 && rows->brief;
    return repeats ? TLD_NO_CELL : tld_real_cell((double)value * multiplier);
}

#define COUNTER_COLUMNS(X)                                                                         \
    X(COUNTER_UID, "uid", NUMBER, 0, "what samples call the counter")                              \
    X(COUNTER_CATEGORY, "category", TEXT, LESSER, "the group that it is declared in")              \
    X(COUNTER_NAME, "name", TEXT, 0, "its name")                                                   \
    X(COUNTER_UNITS, "units", TEXT, 0, "what it counts")                                           \
    X(COUNTER_CLASS, "class", TEXT, 0, "delta if a sample is a change, or else absolute")          \
    X(COUNTER_DESCRIPTION, "description", TEXT, 0, "as declared")                                  \
    X(COUNTER_MULTIPLIER, "multiplier", REAL, 0, "what turns a sample into those units")
COLUMN_IDS(COUNTER_COLUMNS);

static void fill_counter(const struct rows *rows, size_t row, tld_cell *cells)
{
    const tld_counter_record record = tld_model_counter(rows->from.run->model, row);
    const bool is_delta = record.counter.counter_class == TLD_COUNTER_DELTA;
    cells[COUNTER_UID] = tld_number_cell(record.uid);
    cells[COUNTER_CATEGORY] = tld_text_cell(record.category);
    cells[COUNTER_NAME] = tld_text_cell(record.counter.name);
    cells[COUNTER_UNITS] = tld_text_cell(record.counter.units);
    cells[COUNTER_CLASS] = tld_text_cell(is_delta ? "delta" : "absolute");
    cells[COUNTER_DESCRIPTION] = tld_text_cell(record.counter.description);
    cells[COUNTER_MULTIPLIER] = scaled_cell(rows, 1, tld_multiplier_of(&record.counter));
}

const struct table counters_table = {
    TABLE("show", "counters", "Counters", COUNTER_COLUMNS),
    .flags = TABLE_ON_REQUEST,
    .needs = TLD_RECORD_COUNTER,
    .fill = fill_counter,
};

#define SAMPLE_COLUMNS(X)                                                                          \
    X(SAMPLE_TIME, "timestamp", TIMESTAMP, 0, "when it was taken, on the application's clock")     \
    X(SAMPLE_UID, "uid", NUMBER, 0, "which counter")                                               \
    X(SAMPLE_NAME, "name", TEXT, 0, "that counter's name")                                         \
    X(SAMPLE_VALUE, "value", NUMBER, 0, "as it was sent")                                          \
    X(SAMPLE_SCALED, "scaled", REAL, 0, "the value times the counter's multiplier")
COLUMN_IDS(SAMPLE_COLUMNS);

static tld_status list_samples(struct rows *rows)
{
    rows->all.count = tld_model_count(rows->from.run->model, TLD_RECORD_SAMPLE);
    return TLD_OK;
}

static void fill_sample(const struct rows *rows, size_t row, tld_cell *cells)
{
    const tld_model *model = rows->from.run->model;
    const tld_sample_record sample = tld_model_sample(model, row);
    const tld_counter_record *declared = tld_model_find_counter(model, sample.uid);
    cells[SAMPLE_TIME] = tld_number_cell(rows->from.normal ? 0 : sample.timestamp);
    cells[SAMPLE_UID] = tld_number_cell(sample.uid);
    cells[SAMPLE_NAME] = tld_text_cell(declared ? declared->counter.name : NULL);
    cells[SAMPLE_VALUE] = tld_number_cell(sample.value);
    cells[SAMPLE_SCALED] =
        scaled_cell(rows, sample.value, declared ? tld_multiplier_of(&declared->counter) : NAN);
}

const struct table samples_table = {
    TABLE("show", "samples", "Samples", SAMPLE_COLUMNS),
    .flags = TABLE_ON_REQUEST,
    .needs = TLD_RECORD_SAMPLE | TLD_RECORD_COUNTER,
    .keys = {"uid, timestamp"},
    .list = list_samples,
    .fill = fill_sample,
};

#define SERIES_COLUMNS(X)                                                                          \
    X(SERIES_NAME, "name", TEXT, 0, "the counter's name")                                          \
    X(SERIES_UNITS, "units", TEXT, 0, "what it counts")                                            \
    X(SERIES_SAMPLES, "samples", NUMBER, 0, "how often it was sampled")                            \
    X(SERIES_TOTAL, "total", NUMBER, 0, "the sum of its samples, if they are changes")             \
    X(SERIES_MIN, "min", NUMBER, 0, "the least sample")                                            \
    X(SERIES_MAX, "max", NUMBER, 0, "the greatest sample")                                         \
    X(SERIES_SCALED_TOTAL, "scaled_total", REAL, 0, "the total times the counter's multiplier")    \
    X(SERIES_SCALED_MIN, "scaled_min", REAL, 0, "the least sample after that multiplier")          \
    X(SERIES_SCALED_MAX, "scaled_max", REAL, 0, "the greatest sample after it")
COLUMN_IDS(SERIES_COLUMNS);

bool counter_says_something(const tld_series *series)
{
    static const char *const bookkeeping[] = {"Network loads", "Network unloads",
                                              "Backends registered", "Backends unregistered",
                                              "Inferences run"};
    for (size_t i = 0; i < TLD_COUNT(bookkeeping); i++)
        if (tld_same_text(series->name, bookkeeping[i]))
            return false;
    return series->max > 0;
}

static tld_status list_series(struct rows *rows)
{
    rows->all.count = rows->from.run->profile->series.count;
    return TLD_OK;
}

static void fill_series(const struct rows *rows, size_t row, tld_cell *cells)
{
    const tld_profile *profile = rows->from.run->profile;
    const tld_series *series = tld_profile_series(profile, row);
    const bool has_total = series->is_delta && !profile->traits.lacks_counts;
    cells[SERIES_NAME] = tld_text_cell(series->name);
    cells[SERIES_UNITS] = tld_text_cell(series->units);
    cells[SERIES_SAMPLES] =
        counted_cell(profile, tld_number_cell(profile->traits.is_summary
                                                  ? profile->series_summaries.at[row].count
                                                  : series->point_count));
    cells[SERIES_TOTAL] = tld_optional_cell(has_total, series->total);
    cells[SERIES_MIN] = tld_number_cell(series->min);
    cells[SERIES_MAX] = tld_number_cell(series->max);
    const double multiplier = series->multiplier;
    const bool reversed = multiplier < 0;
    cells[SERIES_SCALED_TOTAL] =
        has_total ? scaled_cell(rows, series->total, multiplier) : TLD_NO_CELL;
    cells[SERIES_SCALED_MIN] = scaled_cell(rows, reversed ? series->max : series->min, multiplier);
    cells[SERIES_SCALED_MAX] = scaled_cell(rows, reversed ? series->min : series->max, multiplier);
}

const struct table counter_totals_table = {
    TABLE("report", "counter-totals", "Counters", SERIES_COLUMNS),
    .needs = NEED_PROFILE,
    .list = list_series,
    .fill = fill_series,
};
