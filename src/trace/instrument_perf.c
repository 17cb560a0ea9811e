/* Cycles and instructions from the processor's counters: a true count, or the reason for none. */
#include <errno.h>
#include <linux/perf_event.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/compiler.h"
#include "trace/profiler_store.h"

static const struct {
    const char *name;
    uint64_t config;
} events[] = {
    {"cycles", PERF_COUNT_HW_CPU_CYCLES},
    {"instructions", PERF_COUNT_HW_INSTRUCTIONS},
};

/* As the kernel lays it out for the read_format below. */
typedef struct {
    uint64_t count;
    uint64_t time_enabled;
    uint64_t time_running;
} snapshot;

typedef struct {
    int fd;
    const char *unavailable; /* why, for the rest of the test; NULL while it works */
    snapshot before;
    snapshot after;
} counter;

static const char *explain(int error)
{
    switch (error) {
    case EACCES:
    case EPERM:
        return "unavailable: not permitted (perf_event_paranoid, or a sandbox)";
    case ENOENT:
    case ENODEV:
    case EOPNOTSUPP:
        return "unavailable: no such counter on this machine";
    case ENOSYS:
        return "unavailable: the kernel has no perf_event_open";
    default:
        return "unavailable: perf_event_open failed";
    }
}

/* Counts the calling thread on any processor. Leaving out the kernel needs the least privilege. */
static counter open_counter(uint64_t config)
{
    struct perf_event_attr attributes = {
        .type = PERF_TYPE_HARDWARE,
        .size = sizeof attributes,
        .config = config,
        .read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
        .exclude_kernel = 1,
        .exclude_hv = 1,
    };
    const int fd = (int)syscall(SYS_perf_event_open, &attributes, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
    return (counter){.fd = fd, .unavailable = fd < 0 ? explain(errno) : NULL};
}

static tld_status open_all(void *user)
{
    counter *counters = user;
    for (size_t i = 0; i < TLD_COUNT(events); i++)
        counters[i] = open_counter(events[i].config);
    return TLD_OK;
}

static tld_status close_all(void *user)
{
    const counter *counters = user;
    for (size_t i = 0; i < TLD_COUNT(events); i++)
        if (counters[i].fd >= 0)
            (void)close(counters[i].fd);
    return TLD_OK;
}

static void take(counter *from, snapshot *to)
{
    if (!from->unavailable && read(from->fd, to, sizeof *to) != (ssize_t)sizeof *to)
        from->unavailable = "unavailable: the counter could not be read";
}

static tld_status start(void *user)
{
    counter *counters = user;
    for (size_t i = 0; i < TLD_COUNT(events); i++)
        take(&counters[i], &counters[i].before);
    return TLD_OK;
}

static tld_status stop(void *user)
{
    counter *counters = user;
    for (size_t i = TLD_COUNT(events); i-- > 0;)
        take(&counters[i], &counters[i].after);
    return TLD_OK;
}

/* Why the last iteration has no count, or NULL. */
static const char *flaw(const counter *of)
{
    if (of->unavailable)
        return of->unavailable;
    /* Scaling up a partial count would pass off a guess as a measurement. */
    if (of->after.time_running - of->before.time_running <
        of->after.time_enabled - of->before.time_enabled)
        return "multiplexed: the counter ran for only part of an iteration";
    /* Even an empty iteration runs some instructions, but a hypervisor's counter may be a dummy. */
    if (of->after.count == of->before.count)
        return "unavailable: the counter does not advance";
    return NULL;
}

static tld_status measure(void *user, tld_readings *readings)
{
    const counter *counters = user;
    for (size_t i = 0; i < TLD_COUNT(events); i++) {
        const char *name = events[i].name;
        const char *reason = flaw(&counters[i]);
        const uint64_t count = counters[i].after.count - counters[i].before.count;
        TLD_TRY(reason ? tld_readings_missing(readings, name, name, reason)
                       : tld_readings_add(readings, name, name, (double)count));
    }
    return TLD_OK;
}

static const char *describe(void *user)
{
    const counter *counters = user;
    for (size_t i = 0; i < TLD_COUNT(events); i++)
        if (!counters[i].unavailable)
            return "hardware counters of the testing thread, in user space";
    return counters[0].unavailable;
}

tld_instrument tld_perf_instrument(void)
{
    return (tld_instrument){
        .size = sizeof(tld_instrument),
        .id = "perf",
        .user = calloc(TLD_COUNT(events), sizeof(counter)),
        .test_start = open_all,
        .start = start,
        .stop = stop,
        .test_stop = close_all,
        .measurements = measure,
        .header = describe,
        .release = free,
    };
}
