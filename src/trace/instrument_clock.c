/* Wall-clock and CPU time: one stopwatch, on two clocks. */
#include <stdlib.h>

#include "common/clock.h"
#include "trace/profiler_store.h"

typedef struct {
    clockid_t clock;
    const char *header;
    uint64_t started;
    uint64_t stopped;
} stopwatch;

static tld_status start(void *user)
{
    stopwatch *watch = user;
    watch->started = tld_clock_ns(watch->clock);
    return TLD_OK;
}

static tld_status stop(void *user)
{
    stopwatch *watch = user;
    watch->stopped = tld_clock_ns(watch->clock);
    return TLD_OK;
}

static tld_status measure(void *user, tld_readings *readings)
{
    const stopwatch *watch = user;
    return tld_readings_add(readings, "time", "ns", (double)(watch->stopped - watch->started));
}

static const char *describe(void *user)
{
    const stopwatch *watch = user;
    return watch->header;
}

static tld_instrument make(const char *id, clockid_t clock, const char *header)
{
    stopwatch *watch = malloc(sizeof *watch);
    if (watch)
        *watch = (stopwatch){.clock = clock, .header = header};
    return (tld_instrument){
        .size = sizeof(tld_instrument),
        .id = id,
        .user = watch,
        .start = start,
        .stop = stop,
        .measurements = measure,
        .header = describe,
        .release = free,
    };
}

tld_instrument tld_wall_instrument(void)
{
    return make("wall", CLOCK_MONOTONIC, "elapsed time, on CLOCK_MONOTONIC");
}

tld_instrument tld_cpu_instrument(void)
{
    return make("cpu", CLOCK_PROCESS_CPUTIME_ID, "user and system time of all threads");
}
