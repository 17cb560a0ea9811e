/* Cycles and instructions from the processor's counters: a true count, or the reason for none. */
#include <errno.h>
#include <linux/perf_event.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/compiler.h"
#include "trace/pmu.h"
#include "trace/profiler_store.h"

static const struct event {
    const char *name;
    uint64_t generic;
    const char *pmu_names[TLD_EVENT_NAMES]; /* by Arm, Intel and Apple */
} events[] = {
    {"cycles", PERF_COUNT_HW_CPU_CYCLES, {"cpu_cycles", "cpu-cycles", "cycles"}},
    {"instructions", PERF_COUNT_HW_INSTRUCTIONS, {"inst_retired", "instructions"}},
};

/* As the kernel lays it out for the read_format below. */
typedef struct {
    uint64_t count;
    uint64_t time_enabled;
    uint64_t time_running;
} snapshot;

typedef struct {
    int fd;
    snapshot before;
    snapshot after;
} counter;

/* One event, with a counter for each kind of core. */
typedef struct {
    counter counters[TLD_MOST_PMUS];
    size_t count;
    bool lacks_a_kind;
    const char *unavailable; /* why, for the rest of the test; NULL while it works */
} tally;

typedef struct {
    const char *pmu_folder;
    tally tallies[TLD_COUNT(events)];
} perf;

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

/* Counts the calling thread. Leaving out the kernel needs the least privilege. */
static int open_counter(tld_pmu_event event)
{
    struct perf_event_attr attributes = {
        .type = event.type,
        .size = sizeof attributes,
        .config = event.config,
        .read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
        .exclude_kernel = 1,
        .exclude_hv = 1,
    };
    return (int)syscall(SYS_perf_event_open, &attributes, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
}

static tally open_tally(const struct event *event, const char *pmu_folder)
{
    tld_pmu_event kinds[TLD_MOST_PMUS];
    size_t kind_count = tld_pmu_find(pmu_folder, event->pmu_names, kinds);
    if (kind_count < 2) {
        kinds[0] = (tld_pmu_event){PERF_TYPE_HARDWARE, event->generic};
        kind_count = 1;
    }
    tally opened = {0};
    for (size_t i = 0; i < kind_count; i++) {
        const int fd = open_counter(kinds[i]);
        if (fd >= 0)
            opened.counters[opened.count++].fd = fd;
    }
    opened.lacks_a_kind = opened.count < kind_count;
    opened.unavailable = opened.count == 0 ? explain(errno) : NULL;
    return opened;
}

static tld_status open_all(void *user)
{
    perf *self = user;
    for (size_t i = 0; i < TLD_COUNT(events); i++)
        self->tallies[i] = open_tally(&events[i], self->pmu_folder);
    return TLD_OK;
}

static tld_status close_all(void *user)
{
    const perf *self = user;
    for (const tally *each = self->tallies; each < self->tallies + TLD_COUNT(events); each++)
        for (size_t i = 0; i < each->count; i++)
            (void)close(each->counters[i].fd);
    return TLD_OK;
}

static void take(tally *of, int fd, snapshot *to)
{
    if (!of->unavailable && read(fd, to, sizeof *to) != (ssize_t)sizeof *to)
        of->unavailable = "unavailable: the counter could not be read";
}

static tld_status start(void *user)
{
    perf *self = user;
    for (tally *each = self->tallies; each < self->tallies + TLD_COUNT(events); each++)
        for (size_t i = 0; i < each->count; i++)
            take(each, each->counters[i].fd, &each->counters[i].before);
    return TLD_OK;
}

/* In reverse, so that the time between a counter's two readings lies within that of each before. */
static tld_status stop(void *user)
{
    perf *self = user;
    for (size_t event = TLD_COUNT(events); event-- > 0;) {
        tally *each = &self->tallies[event];
        for (size_t i = each->count; i-- > 0;)
            take(each, each->counters[i].fd, &each->counters[i].after);
    }
    return TLD_OK;
}

/*
 * The last iteration, on all kinds of core. Each counter is enabled throughout, but runs only while
 * the thread is on its kind. So together they must have run for the innermost one's time.
 */
static snapshot add_up(const tally *of)
{
    snapshot sum = {0};
    for (const counter *each = of->counters; each < of->counters + of->count; each++) {
        sum.count += each->after.count - each->before.count;
        sum.time_running += each->after.time_running - each->before.time_running;
        sum.time_enabled = each->after.time_enabled - each->before.time_enabled;
    }
    return sum;
}

/* Why the last iteration has no count, or NULL. */
static const char *flaw(const tally *of, snapshot sum)
{
    if (of->unavailable)
        return of->unavailable;
    /* Scaling up a partial count would pass off a guess as a measurement. */
    if (sum.time_running < sum.time_enabled)
        return of->lacks_a_kind
                   ? "unavailable: the counter could not be opened on every kind of core"
                   : "multiplexed: the counter ran for only part of an iteration, or "
                     "not on every kind of core";
    /* Even an empty iteration runs some instructions, but a hypervisor's counter may be a dummy. */
    if (sum.count == 0)
        return "unavailable: the counter does not advance";
    return NULL;
}

static tld_status measure(void *user, tld_readings *readings)
{
    const perf *self = user;
    for (size_t i = 0; i < TLD_COUNT(events); i++) {
        const char *name = events[i].name;
        const snapshot sum = add_up(&self->tallies[i]);
        const char *reason = flaw(&self->tallies[i], sum);
        TLD_TRY(reason ? tld_readings_missing(readings, name, name, reason)
                       : tld_readings_add(readings, name, name, (double)sum.count));
    }
    return TLD_OK;
}

static const char *describe(void *user)
{
    const perf *self = user;
    for (const tally *each = self->tallies; each < self->tallies + TLD_COUNT(events); each++)
        if (!each->unavailable)
            return each->count > 1 ? "hardware counters of the testing thread, in user space, "
                                     "summed over the kinds of core"
                                   : "hardware counters of the testing thread, in user space";
    return self->tallies[0].unavailable;
}

tld_instrument tld_perf_instrument_of(const char *pmu_folder)
{
    perf *self = calloc(1, sizeof *self);
    if (self)
        self->pmu_folder = pmu_folder;
    return (tld_instrument){
        .size = sizeof(tld_instrument),
        .id = "perf",
        .user = self,
        .test_start = open_all,
        .start = start,
        .stop = stop,
        .test_stop = close_all,
        .measurements = measure,
        .header = describe,
        .release = free,
    };
}

tld_instrument tld_perf_instrument(void)
{
    return tld_perf_instrument_of(TLD_PMU_FOLDER);
}
