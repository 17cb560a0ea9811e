/* The hardware counters, with a mock sysfs and a scripted perf_event_open(). */
#include "suites.h"
#include "trace/profiler_store.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <linux/perf_event.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

/* A folder of sysfs. The names and the texts are those that Linux gives. */
struct pmu {
    const char *name;
    unsigned type;
    const char *cpu_list;     /* the name of that file */
    const char *events[2][2]; /* the name and text of cycles, then of instructions */
    uint64_t configs[2];
};

#define ARMV8_EVENTS                                                                               \
    {{"cpu_cycles", "event=0x0011"}, {"inst_retired", "event=0x0008"}},                            \
    {                                                                                              \
        17, 8                                                                                      \
    }
#define INTEL_EVENTS                                                                               \
    {{"cpu-cycles", "event=0x3c"}, {"instructions", "event=0xc0"}},                                \
    {                                                                                              \
        60, 192                                                                                    \
    }

static const struct pmu a55 = {"armv8_cortex_a55", 8, "cpus", ARMV8_EVENTS};
static const struct pmu a76 = {"armv8_cortex_a76", 9, "cpus", ARMV8_EVENTS};
static const struct pmu x1 = {"armv8_cortex_x1", 10, "cpus", ARMV8_EVENTS};
static const struct pmu dsu = {"arm_dsu_0", 11, "cpumask", {{"cycles", "event=0x11"}}};
static const struct pmu core = {"cpu_core", 4, "cpus", INTEL_EVENTS};
static const struct pmu atom = {"cpu_atom", 10, "cpus", INTEL_EVENTS};
static const struct pmu nameless = {"armv8_pmuv3_1", 9, "cpus"};
static const struct pmu masked = {
    "cpu_other", 9, "cpus", {{"cycles", "event=0x1,umask=0x2"}, {"instructions", "event="}}};
/* It has no folder: the kernel chooses a PMU for it. */
static const struct pmu generic = {
    .type = PERF_TYPE_HARDWARE, .configs = {PERF_COUNT_HW_CPU_CYCLES, PERF_COUNT_HW_INSTRUCTIONS}};

/* What the kernel answers for either event of a PMU. */
struct answer {
    const struct pmu *pmu;
    size_t reads;
    uint64_t counter[2][3]; /* count, time enabled, time running */
    int error;
};

#define RAN(pmu, count, running)                                                                   \
    {                                                                                              \
        &(pmu), 2,                                                                                 \
        {                                                                                          \
            {100, 10, 5},                                                                          \
            {                                                                                      \
                100 + (count), 30, 5 + (running)                                                   \
            }                                                                                      \
        }                                                                                          \
    }
#define REFUSED(pmu, why)                                                                          \
    {                                                                                              \
        &(pmu), .error = (why)                                                                     \
    }

/* An iteration lasts 20 units, and where it has a value, that is 250. */
static const struct board {
    const struct pmu *pmus[4];
    struct answer answers[3];
    const char *reason;
    bool is_summed;
} boards[] = {
    /* One kind of core. */
    {{NULL}, {RAN(generic, 250, 20)}},
    {{&a55, &dsu}, {RAN(generic, 250, 20)}},
    {{NULL}, {REFUSED(generic, ENOENT)}, "unavailable: no such counter"},
    {{NULL}, {REFUSED(generic, EACCES)}, "unavailable: not permitted"},
    {{NULL}, {{&generic, 1, {{100, 10, 10}}}}, "unavailable: the counter could not be read"},
    {{NULL}, {RAN(generic, 0, 20)}, "unavailable: the counter does not advance"},
    {{NULL}, {RAN(generic, 250, 10)}, "multiplexed"},
    /* Several: the thread moves between them, or stays on one. */
    {{&a55, &a76, &dsu}, {RAN(a55, 50, 15), RAN(a76, 200, 5)}, .is_summed = true},
    {{&a55, &a76}, {RAN(a55, 0, 0), RAN(a76, 250, 20)}, .is_summed = true},
    {{&a55, &a76}, {RAN(a55, 250, 20), RAN(a76, 0, 0)}, .is_summed = true},
    {{&a55, &a76, &x1}, {RAN(a55, 10, 9), RAN(a76, 40, 1), RAN(x1, 200, 10)}, .is_summed = true},
    {{&core, &atom}, {RAN(core, 249, 19), RAN(atom, 1, 1)}, .is_summed = true},
    {{&a55, &a76}, {RAN(a55, 50, 14), RAN(a76, 200, 5)}, "multiplexed", true},
    {{&a55, &a76}, {REFUSED(a55, EACCES), REFUSED(a76, EACCES)}, "unavailable: not permitted"},
    /* A kind without a counter matters only if the thread goes there. */
    {{&a55, &a76}, {RAN(a55, 250, 20), REFUSED(a76, ENOENT)}},
    {{&a55, &a76}, {RAN(a55, 50, 15), REFUSED(a76, ENOENT)}, "opened on every kind of core"},
    {{&a55, &nameless}, {RAN(generic, 0, 0)}, "not on every kind of core"},
    {{&a55, &masked}, {RAN(generic, 50, 15)}, "not on every kind of core"},
};

static const struct board *board;
static char sysfs[] = "/tmp/tldecode-sysfs-XXXXXX";

static void put_line(int folder, const char *name, const char *text)
{
    const int fd = openat(folder, name, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    ck_assert_int_gt(dprintf(fd, "%s\n", text), 0);
    (void)close(fd);
}

static int new_folder(int parent, const char *name)
{
    ck_assert_int_eq(mkdirat(parent, name, 0700), 0);
    return openat(parent, name, O_RDONLY | O_CLOEXEC);
}

static void put_pmu(int devices, const struct pmu *pmu)
{
    char type[16];
    const int folder = new_folder(devices, pmu->name);
    const int events = new_folder(folder, "events");
    (void)snprintf(type, sizeof type, "%u", pmu->type);
    put_line(folder, "type", type);
    put_line(folder, pmu->cpu_list, "0-3");
    for (size_t i = 0; i < 2 && pmu->events[i][0]; i++)
        put_line(events, pmu->events[i][0], pmu->events[i][1]);
    (void)close(events);
    (void)close(folder);
}

static void make_sysfs(void)
{
    memset(strrchr(sysfs, '-') + 1, 'X', 6);
    ck_assert_ptr_nonnull(mkdtemp(sysfs));
    const int devices = open(sysfs, O_RDONLY | O_CLOEXEC);
    for (const struct pmu *const *pmu = board->pmus; *pmu; pmu++)
        put_pmu(devices, *pmu);
    (void)close(devices);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

static const struct answer *answer_to(const struct perf_event_attr *attributes)
{
    for (size_t i = 0; i < COUNT(board->answers) && board->answers[i].pmu; i++) {
        const struct pmu *pmu = board->answers[i].pmu;
        if (attributes->type == pmu->type)
            return &board->answers[i];
    }
    ck_abort_msg("an event of type %u was opened", attributes->type);
}

/* A pipe stands in for the counter. Instructions count twice as fast as cycles. */
static int open_scripted_counter(const struct perf_event_attr *attributes)
{
    struct answer answer = *answer_to(attributes);
    const size_t size = answer.reads * sizeof answer.counter[0];
    int ends[2];

    ck_assert(attributes->exclude_kernel && attributes->exclude_hv);
    if (attributes->config != answer.pmu->configs[0]) {
        ck_assert_uint_eq(attributes->config, answer.pmu->configs[1]);
        answer.counter[0][0] *= 2;
        answer.counter[1][0] *= 2;
    }
    if (answer.error) {
        errno = answer.error;
        return -1;
    }
    ck_assert_int_eq(pipe2(ends, O_CLOEXEC), 0);
    ck_assert_int_eq(write(ends[1], answer.counter, size), (ssize_t)size);
    (void)close(ends[1]);
    return ends[0];
}

/* NOLINTBEGIN(*-reserved-identifier,cert-dcl*,readability-identifier-naming): the linker's name */
long __wrap_syscall(long number, ...);

long __wrap_syscall(long number, ...)
{
    va_list arguments;
    va_start(arguments, number);
    const struct perf_event_attr *attributes = va_arg(arguments, struct perf_event_attr *);
    va_end(arguments);
    ck_assert_int_eq(number, SYS_perf_event_open);
    return open_scripted_counter(attributes);
}
/* NOLINTEND(*-reserved-identifier,cert-dcl*,readability-identifier-naming) */

static tld_status do_nothing(void *user)
{
    (void)user;
    return TLD_OK;
}

START_TEST(a_counter_gives_a_true_count_or_a_reason_and_never_zero)
{
    board = &boards[_i];
    make_sysfs();
    tld_profiler *profiler = tld_profiler_new();
    const tld_instrument instrument = tld_perf_instrument_of(sysfs);
    ASSERT_OK(tld_profiler_add(profiler, &instrument));
    ASSERT_OK(tld_profiler_run(profiler, "t", 0, 1, do_nothing, NULL));
    ck_assert_int_eq(nftw(sysfs, remove_entry, 4, FTW_DEPTH | FTW_PHYS), 0);

    ck_assert_uint_eq(tld_profiler_result_count(profiler), 2);
    for (size_t i = 0; i < 2; i++) {
        const tld_result *result = tld_profiler_result(profiler, i);
        ck_assert_str_eq(result->key, i ? "perf/instructions" : "perf/cycles");
        ck_assert_uint_eq(result->count, board->reason == NULL);
        ck_assert_uint_eq(result->missing, board->reason != NULL);
        if (board->reason)
            ck_assert(isnan(result->median) && strstr(result->reason, board->reason));
        else
            ck_assert_double_eq(result->median, i ? 500 : 250);
    }
    ck_assert_int_eq(strstr(tld_profiler_header(profiler, "perf"), "summed") != NULL,
                     board->is_summed);
    tld_profiler_free(profiler);
}
END_TEST

SUITE(instrument_perf)
{
    ADD_CASES(tests, a_counter_gives_a_true_count_or_a_reason_and_never_zero, boards);
}
