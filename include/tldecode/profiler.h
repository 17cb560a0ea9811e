/*
 * Measures any piece of code with instruments, built in or your own; link with libtldecode-trace.
 *
 * A test is a named series of iterations. Instruments start in the order added and stop in reverse,
 * so the last one added sees least of the others. They are read only when all have stopped. One
 * profiler serves one thread at a time; profilers share nothing.
 */
#ifndef TLDECODE_PROFILER_H
#define TLDECODE_PROFILER_H

#include <stdbool.h>
#include <stddef.h>
#include <tldecode/status.h>
#include <tldecode/table.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* Where an instrument puts its values. It lasts only as long as the call that it is given to. */
typedef struct tld_readings tld_readings;

/*
 * Adds a value under the key "ID/NAME". Text is copied. A failure here also fails the profiler's
 * call under way, so an instrument need not pass it on.
 * Errors: TLD_E_INVALID for NULL text, a value that is not finite, or a key that has another unit
 * already; TLD_E_MEMORY.
 */
tld_status tld_readings_add(tld_readings *readings, const char *name, const char *unit,
                            double value);

/* Says why there is no value this time. Errors: as tld_readings_add(). */
tld_status tld_readings_missing(tld_readings *readings, const char *name, const char *unit,
                                const char *reason);

typedef tld_status tld_step_fn(void *user);
typedef tld_status tld_measure_fn(void *user, tld_readings *readings);

/*
 * Any function may be NULL, and none may call the profiler. Each start that succeeds gets its stop.
 * Later releases may append fields, and take those past `size` to be NULL.
 */
typedef struct tld_instrument {
    size_t size;    /* sizeof(tld_instrument) */
    const char *id; /* not empty, and with no '/' */
    void *user;
    tld_step_fn *test_start;
    tld_step_fn *start;
    tld_step_fn *stop;
    tld_step_fn *test_stop;
    tld_measure_fn *measurements;      /* of the iteration that has just ended */
    tld_measure_fn *test_measurements; /* of the test that has just ended */
    const char *(*header)(void *user); /* text or NULL, copied after each test */
    void (*release)(void *user);
} tld_instrument;

typedef enum tld_builtin {
    TLD_WALL_CLOCK,   /* wall/time */
    TLD_CPU_TIME,     /* cpu/time, of the whole process */
    TLD_RESOURCE_USE, /* rusage/minflt, majflt, nvcsw, nivcsw and maxrss, of the whole process */
    TLD_CPU_COUNTERS  /* perf/cycles and instructions, of the thread that starts the test */
} tld_builtin;

typedef struct tld_profiler tld_profiler;

/* Returns NULL without memory. */
tld_profiler *tld_profiler_new(void);
/* Stops what is running, and releases the instruments, the last first. */
void tld_profiler_free(tld_profiler *profiler);

/*
 * Copies the table and the id and takes over `user`, which is released even on failure, unless it
 * is `size` that is wrong.
 * Errors: TLD_E_INVALID during a test, for a bad size or id, or for an id in use; TLD_E_MEMORY.
 */
tld_status tld_profiler_add(tld_profiler *profiler, const tld_instrument *instrument);

/* Counters that the system lacks are no error: their results say so. Errors: as above. */
tld_status tld_profiler_add_builtin(tld_profiler *profiler, tld_builtin builtin);

/*
 * A test by hand: test_start, any number of start and stop, then test_stop. Tests with one name
 * gather their values together. A start that fails has started nothing. A stop that fails has
 * stopped everything, and may have recorded only some values.
 * Errors: TLD_E_INVALID out of that order; an instrument's first; TLD_E_MEMORY.
 */
tld_status tld_profiler_test_start(tld_profiler *profiler, const char *test);
tld_status tld_profiler_start(tld_profiler *profiler);
tld_status tld_profiler_stop(tld_profiler *profiler);
tld_status tld_profiler_test_stop(tld_profiler *profiler);

/*
 * Calls `body` `warm_up` times unmeasured, then `iterations` times as a test. A failure ends the
 * test; an iteration whose body failed is not recorded.
 * Errors: what `body` returned; TLD_E_INVALID for no body or no iterations; those of a test.
 */
tld_status tld_profiler_run(tld_profiler *profiler, const char *test, size_t warm_up,
                            size_t iterations, tld_step_fn *body, void *user);

/* The values of one key in one test. Later releases may append fields. */
typedef struct tld_result {
    const char *test;
    const char *key;
    const char *unit;
    bool whole_test;    /* a value is of a whole test, not of an iteration */
    size_t count;       /* of values; with none, the statistics are NaN */
    size_t missing;     /* times that there was no value */
    const char *reason; /* why not, the first time; else NULL */
    double min;
    double median;
    double mean;
    double max;
    double stddev; /* of a sample, dividing by count - 1; NaN for one value */
} tld_result;

/*
 * Results in the order first measured, with statistics as of the last test's end; NULL past the
 * last. They and the headers are the profiler's, and last until it next measures.
 */
size_t tld_profiler_result_count(const tld_profiler *profiler);
const tld_result *tld_profiler_result(const tld_profiler *profiler, size_t index);

/* NULL if there is no such instrument, or it has given no header. */
const char *tld_profiler_header(const tld_profiler *profiler, const char *id);

/*
 * The tables "measurements" and "instruments", for a view of your own. The schemas are static; the
 * rows refer to the profiler, and last until it next changes.
 */
const tld_schema *tld_profiler_result_schema(void);
const tld_schema *tld_profiler_instrument_schema(void);
tld_rows tld_profiler_result_rows(const tld_profiler *profiler);
tld_rows tld_profiler_instrument_rows(const tld_profiler *profiler);

/*
 * Prints the table of measurements whole, and leaves the printer to be finished.
 * Errors: as tld_printer_table().
 */
tld_status tld_profiler_print(const tld_profiler *profiler, tld_printer *printer);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
