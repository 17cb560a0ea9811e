/*
 * Reads an event's measurements a run at a time, with each value where it belongs.
 *
 * An event has an array for each kernel of its first run, and then three for the wall clock. For a
 * kernel that does not run again, 23.08 writes zeros. Earlier releases write nothing, so that all
 * that follows lands in an earlier array, and the last arrays are short.
 */
#ifndef TLD_IMPORT_ARMNN_JSON_RUNS_H
#define TLD_IMPORT_ARMNN_JSON_RUNS_H

#include "base/array.h"
#include "import/armnn_json/align.h"
#include "import/armnn_json/names.h"
#include "import/armnn_json/parse.h"

/* In nanoseconds: how far two readings of one moment may differ, once rounded. */
#define CLOCK_SLACK 1000

enum wall {
    WALL_TIME,
    WALL_START,
    WALL_STOP,
    WALL_COUNT
};

struct values json_wall_values(json_object *event, enum wall which);

/* An event's first wall clock time in nanoseconds, or 0. */
uint64_t json_first_wall_time(json_object *event);

/* Whether a start and a stop are known, and are not that time apart. */
bool json_clock_disagrees(const uint64_t wall[WALL_COUNT]);

struct kernel {
    struct json_kernel_name id;
    struct values values;
    size_t place;  /* in the file */
    bool is_timed; /* it has a time above zero, so that a zero is padding */
    uint64_t time; /* in the current run; NO_TIME if it did not run */
};

/* All zero is ready for json_open_runs(), which may be called for one event after another. */
struct runs {
    size_t count;
    bool is_uneven; /* an array's length has no certain explanation */

    /* The current run. */
    uint64_t wall[WALL_COUNT];
    TLD_ARRAY(struct kernel) kernels;

    struct values walls[WALL_COUNT];
    bool is_shifted;
    size_t width;                 /* how many of the shifted arrays reach the current run */
    TLD_ARRAY(struct step) steps; /* one for each kernel, if the arrays are shifted */
    tld_arena names;
};

/* Both can fail with TLD_E_MEMORY. Runs are read in rising order. */
tld_status json_open_runs(struct runs *runs, json_object *event);
tld_status json_read_run(struct runs *runs, size_t index);

void json_free_runs(struct runs *runs);

#endif
