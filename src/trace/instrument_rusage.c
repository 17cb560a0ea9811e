/* Page faults, context switches and peak memory. */
#include <stdlib.h>
#include <sys/resource.h>

#include "base/compiler.h"
#include "trace/profiler_store.h"

typedef struct {
    struct rusage before;
    struct rusage after;
} meter;

static tld_status take(struct rusage *usage)
{
    return getrusage(RUSAGE_SELF, usage) == 0 ? TLD_OK : TLD_E_INVALID;
}

static tld_status start(void *user)
{
    return take(&((meter *)user)->before);
}

static tld_status stop(void *user)
{
    return take(&((meter *)user)->after);
}

static tld_status measure(void *user, tld_readings *readings)
{
    const meter *use = user;
#define GROWTH(field) ((double)(use->after.field - use->before.field))
    TLD_TRY(tld_readings_add(readings, "minflt", "faults", GROWTH(ru_minflt)));
    TLD_TRY(tld_readings_add(readings, "majflt", "faults", GROWTH(ru_majflt)));
    TLD_TRY(tld_readings_add(readings, "nvcsw", "switches", GROWTH(ru_nvcsw)));
    return tld_readings_add(readings, "nivcsw", "switches", GROWTH(ru_nivcsw));
#undef GROWTH
}

/* The peak never falls, so it says nothing of a single iteration. */
static tld_status measure_peak(void *user, tld_readings *readings)
{
    const meter *use = user;
    return tld_readings_add(readings, "maxrss", "KiB", (double)use->after.ru_maxrss);
}

static const char *describe(void *user)
{
    (void)user;
    return "getrusage() for all threads; maxrss is the peak since the process began";
}

tld_instrument tld_rusage_instrument(void)
{
    return (tld_instrument){
        .size = sizeof(tld_instrument),
        .id = "rusage",
        .user = calloc(1, sizeof(meter)),
        .start = start,
        .stop = stop,
        .test_stop = stop,
        .measurements = measure,
        .test_measurements = measure_peak,
        .header = describe,
        .release = free,
    };
}
