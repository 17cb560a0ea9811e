/* The values that instruments have given, gathered by test and key. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/compiler.h"
#include "trace/profiler_store.h"

static bool is_key(const char *key, const char *id, const char *name)
{
    const size_t length = strlen(id);
    return strncmp(key, id, length) == 0 && key[length] == '/' &&
           strcmp(key + length + 1, name) == 0;
}

static const char *make_key(tld_arena *text, const char *id, const char *name)
{
    const size_t size = strlen(id) + sizeof "/" + strlen(name);
    char *key = tld_arena_alloc(text, size, 1);
    if (key)
        (void)snprintf(key, size, "%s/%s", id, name);
    return key;
}

static tld_status add_series(const tld_readings *readings, const char *name, const char *unit)
{
    tld_profiler *profiler = readings->profiler;
    const tld_result result = {
        .test = profiler->test,
        .key = make_key(&profiler->text, readings->id, name),
        .unit = tld_arena_string(&profiler->text, unit),
        .whole_test = readings->whole_test,
        .min = NAN,
        .median = NAN,
        .mean = NAN,
        .max = NAN,
        .stddev = NAN,
    };
    return result.key && result.unit && TLD_APPEND(profiler->series, (tld_series){.result = result})
               ? TLD_OK
               : TLD_E_MEMORY;
}

/* A key keeps its first unit in every test, so that its rows can be compared. */
static tld_status find_series(const tld_readings *readings, const char *name, const char *unit,
                              tld_series **found)
{
    tld_profiler *profiler = readings->profiler;
    if (!name || !unit)
        return TLD_E_INVALID;

    for (size_t i = 0; i < profiler->series.count; i++) {
        const tld_result *result = &profiler->series.at[i].result;
        if (!is_key(result->key, readings->id, name))
            continue;
        if (strcmp(result->unit, unit) != 0)
            return TLD_E_INVALID;
        if (result->whole_test == readings->whole_test &&
            strcmp(result->test, profiler->test) == 0) {
            *found = &profiler->series.at[i];
            return TLD_OK;
        }
    }
    TLD_TRY(add_series(readings, name, unit));
    *found = &profiler->series.at[profiler->series.count - 1];
    return TLD_OK;
}

static tld_status add_value(const tld_readings *readings, const char *name, const char *unit,
                            double value)
{
    tld_series *series;
    if (!isfinite(value))
        return TLD_E_INVALID;
    TLD_TRY(find_series(readings, name, unit, &series));
    return TLD_APPEND(series->values, value) ? TLD_OK : TLD_E_MEMORY;
}

static tld_status add_gap(const tld_readings *readings, const char *name, const char *unit,
                          const char *reason)
{
    tld_series *series;
    if (!reason)
        return TLD_E_INVALID;
    TLD_TRY(find_series(readings, name, unit, &series));
    series->result.missing++;
    if (!series->result.reason)
        series->result.reason = tld_arena_string(&readings->profiler->text, reason);
    return series->result.reason ? TLD_OK : TLD_E_MEMORY;
}

static tld_status remember(tld_readings *readings, tld_status status)
{
    readings->status = tld_first_failure(readings->status, status);
    return status;
}

tld_status tld_readings_add(tld_readings *readings, const char *name, const char *unit,
                            double value)
{
    return remember(readings, add_value(readings, name, unit, value));
}

tld_status tld_readings_missing(tld_readings *readings, const char *name, const char *unit,
                                const char *reason)
{
    return remember(readings, add_gap(readings, name, unit, reason));
}

/* Unlike durations, these values may be fractions or negative, so tld_summarise() will not do. */
static void summarise(tld_result *result, double *values, size_t count)
{
    double total = 0;
    double squares = 0;
    qsort(values, count, sizeof *values, tld_compare_doubles);
    for (size_t i = 0; i < count; i++)
        total += values[i];
    const double mean = total / (double)count;
    for (size_t i = 0; i < count; i++)
        squares += (values[i] - mean) * (values[i] - mean);

    result->count = count;
    result->min = values[0];
    result->median = (values[(count - 1) / 2] + values[count / 2]) / 2;
    result->mean = mean;
    result->max = values[count - 1];
    result->stddev = count > 1 ? sqrt(squares / (double)(count - 1)) : (double)NAN;
}

void tld_profiler_summarise(tld_profiler *profiler)
{
    for (size_t i = 0; i < profiler->series.count; i++) {
        tld_series *series = &profiler->series.at[i];
        if (series->values.count > series->result.count)
            summarise(&series->result, series->values.at, series->values.count);
    }
}
