/* Drives a profiler's instruments in order. */
#include <stdlib.h>
#include <string.h>

#include "base/compiler.h"
#include "trace/profiler_store.h"

/* The size of tld_instrument as first published; later versions only append to it. */
#define SMALLEST_TABLE (offsetof(tld_instrument, release) + sizeof(void (*)(void *)))

static tld_status step(tld_step_fn *fn, void *user)
{
    return fn ? fn(user) : TLD_OK;
}

static void release(const tld_instrument *table)
{
    if (table->release)
        table->release(table->user);
}

/* Leaves the current level. Each of the first `count` instruments is stopped, whatever fails. */
static tld_status stop_first(tld_profiler *profiler, size_t count)
{
    const bool whole_test = profiler->level == TLD_LEVEL_TEST;
    tld_status status = TLD_OK;

    while (count-- > 0) {
        const tld_instrument *table = &profiler->instruments.at[count].table;
        const tld_status stopped = step(whole_test ? table->test_stop : table->stop, table->user);
        status = tld_first_failure(status, stopped);
    }
    profiler->level = whole_test ? TLD_LEVEL_IDLE : TLD_LEVEL_TEST;
    return status;
}

static tld_status stop_all(tld_profiler *profiler)
{
    return stop_first(profiler, profiler->instruments.count);
}

static tld_status start_all(tld_profiler *profiler, tld_level level)
{
    profiler->level = level;
    for (size_t i = 0; i < profiler->instruments.count; i++) {
        const tld_instrument *table = &profiler->instruments.at[i].table;
        const tld_status status =
            step(level == TLD_LEVEL_TEST ? table->test_start : table->start, table->user);
        if (status != TLD_OK) {
            (void)stop_first(profiler, i);
            return status;
        }
    }
    return TLD_OK;
}

static tld_status stop_and_read(tld_profiler *profiler)
{
    const bool whole_test = profiler->level == TLD_LEVEL_TEST;

    TLD_TRY(stop_all(profiler));
    for (size_t i = 0; i < profiler->instruments.count; i++) {
        const tld_instrument *table = &profiler->instruments.at[i].table;
        tld_measure_fn *measure = whole_test ? table->test_measurements : table->measurements;
        tld_readings readings = {profiler, table->id, whole_test, TLD_OK};
        if (measure)
            TLD_TRY(measure(table->user, &readings));
        TLD_TRY(readings.status);
    }
    return TLD_OK;
}

static tld_status copy_headers(tld_profiler *profiler)
{
    for (size_t i = 0; i < profiler->instruments.count; i++) {
        tld_instrument_slot *slot = &profiler->instruments.at[i];
        const tld_instrument *table = &slot->table;
        const char *header = table->header ? table->header(table->user) : NULL;

        slot->header = tld_arena_string(&profiler->text, header);
        if (header && !slot->header)
            return TLD_E_MEMORY;
    }
    return TLD_OK;
}

static const tld_instrument_slot *find_instrument(const tld_profiler *profiler, const char *id)
{
    for (size_t i = 0; i < profiler->instruments.count; i++)
        if (strcmp(profiler->instruments.at[i].table.id, id) == 0)
            return &profiler->instruments.at[i];
    return NULL;
}

/* With no '/' in an id and no id twice, two instruments cannot arrive at one key. */
static tld_status add_instrument(tld_profiler *profiler, tld_instrument table)
{
    if (profiler->level != TLD_LEVEL_IDLE || !table.id || !*table.id || strchr(table.id, '/') ||
        find_instrument(profiler, table.id))
        return TLD_E_INVALID;
    table.id = tld_arena_string(&profiler->text, table.id);
    return table.id && TLD_APPEND(profiler->instruments, (tld_instrument_slot){.table = table})
               ? TLD_OK
               : TLD_E_MEMORY;
}

tld_profiler *tld_profiler_new(void)
{
    return calloc(1, sizeof(tld_profiler));
}

void tld_profiler_free(tld_profiler *profiler)
{
    if (!profiler)
        return;
    while (profiler->level != TLD_LEVEL_IDLE)
        (void)stop_all(profiler);
    for (size_t i = profiler->instruments.count; i-- > 0;)
        release(&profiler->instruments.at[i].table);
    free(profiler->instruments.at);
    for (size_t i = 0; i < profiler->series.count; i++)
        free(profiler->series.at[i].values.at);
    free(profiler->series.at);
    tld_arena_free(&profiler->text);
    free(profiler);
}

tld_status tld_profiler_add(tld_profiler *profiler, const tld_instrument *instrument)
{
    tld_instrument table = {0};
    if (!instrument || instrument->size < SMALLEST_TABLE)
        return TLD_E_INVALID;
    memcpy(&table, instrument, TLD_MIN(instrument->size, sizeof table));

    const tld_status status = add_instrument(profiler, table);
    if (status != TLD_OK)
        release(&table);
    return status;
}

tld_status tld_profiler_add_builtin(tld_profiler *profiler, tld_builtin builtin)
{
    static tld_instrument (*const makers[])(void) = {
        [TLD_WALL_CLOCK] = tld_wall_instrument,
        [TLD_CPU_TIME] = tld_cpu_instrument,
        [TLD_RESOURCE_USE] = tld_rusage_instrument,
        [TLD_CPU_COUNTERS] = tld_perf_instrument,
    };
    if ((size_t)builtin >= TLD_COUNT(makers))
        return TLD_E_INVALID;
    const tld_instrument instrument = makers[builtin]();
    return instrument.user ? tld_profiler_add(profiler, &instrument) : TLD_E_MEMORY;
}

tld_status tld_profiler_test_start(tld_profiler *profiler, const char *test)
{
    if (profiler->level != TLD_LEVEL_IDLE || !test)
        return TLD_E_INVALID;
    profiler->test = tld_arena_string(&profiler->text, test);
    return profiler->test ? start_all(profiler, TLD_LEVEL_TEST) : TLD_E_MEMORY;
}

tld_status tld_profiler_start(tld_profiler *profiler)
{
    return profiler->level == TLD_LEVEL_TEST ? start_all(profiler, TLD_LEVEL_ITERATION)
                                             : TLD_E_INVALID;
}

tld_status tld_profiler_stop(tld_profiler *profiler)
{
    return profiler->level == TLD_LEVEL_ITERATION ? stop_and_read(profiler) : TLD_E_INVALID;
}

tld_status tld_profiler_test_stop(tld_profiler *profiler)
{
    if (profiler->level != TLD_LEVEL_TEST)
        return TLD_E_INVALID;
    const tld_status status = stop_and_read(profiler);
    tld_profiler_summarise(profiler);
    return tld_first_failure(status, copy_headers(profiler));
}

static tld_status iterate(tld_profiler *profiler, tld_step_fn *body, void *user)
{
    TLD_TRY(tld_profiler_start(profiler));
    const tld_status status = body(user);
    if (status == TLD_OK)
        return tld_profiler_stop(profiler);
    (void)stop_all(profiler);
    return status;
}

tld_status tld_profiler_run(tld_profiler *profiler, const char *test, size_t warm_up,
                            size_t iterations, tld_step_fn *body, void *user)
{
    if (profiler->level != TLD_LEVEL_IDLE || !test || !body || iterations == 0)
        return TLD_E_INVALID;
    for (size_t i = 0; i < warm_up; i++)
        TLD_TRY(body(user));

    TLD_TRY(tld_profiler_test_start(profiler, test));
    tld_status status = TLD_OK;
    for (size_t i = 0; i < iterations && status == TLD_OK; i++)
        status = iterate(profiler, body, user);
    return tld_first_failure(status, tld_profiler_test_stop(profiler));
}

size_t tld_profiler_result_count(const tld_profiler *profiler)
{
    return profiler->series.count;
}

const tld_result *tld_profiler_result(const tld_profiler *profiler, size_t index)
{
    return index < profiler->series.count ? &profiler->series.at[index].result : NULL;
}

const char *tld_profiler_header(const tld_profiler *profiler, const char *id)
{
    const tld_instrument_slot *slot = id ? find_instrument(profiler, id) : NULL;
    return slot ? slot->header : NULL;
}
