/*
 * Finds an event on each kind of core. On big.LITTLE and Intel's hybrids, every kind has its own
 * performance monitoring unit (PMU), and an event counts only on the cores of one.
 */
#ifndef TLD_TRACE_PMU_H
#define TLD_TRACE_PMU_H

#include <stddef.h>
#include <stdint.h>

#define TLD_PMU_FOLDER "/sys/bus/event_source/devices"

enum {
    TLD_MOST_PMUS = 8,
    TLD_EVENT_NAMES = 3
};

/* What perf_event_open() is to be asked for. */
typedef struct tld_pmu_event {
    uint32_t type;
    uint64_t config;
} tld_pmu_event;

/*
 * Fills `found` from each core PMU in `folder` that has the event under one of `names`, which may
 * end early with NULL. Returns how many.
 */
size_t tld_pmu_find(const char *folder, const char *const names[TLD_EVENT_NAMES],
                    tld_pmu_event found[TLD_MOST_PMUS]);

#endif
