#include "trace/clocks.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "common/clock.h"
#include "common/clock_labels.h"
#include "trace/trace_file.h"

enum {
    ATTEMPTS = 4
};

bool tld_read_boot_id(char id[TLD_BOOT_ID_SIZE + 1])
{
    return tld_read_start("/proc/sys/kernel/random/boot_id", id, TLD_BOOT_ID_SIZE + 1) ==
           TLD_BOOT_ID_SIZE;
}

/* A time namespace sets its processes' clocks off from the rest, so it is part of the answer. */
bool tld_describe_boot(tld_label_text *label)
{
    char boot[TLD_BOOT_ID_SIZE + 1];
    char space[32] = "";
    const bool is_known = tld_read_boot_id(boot);
    const bool has_space = readlink("/proc/self/ns/time", space, sizeof space - 1) > 0;
    (void)snprintf(label->text, sizeof label->text, TLD_BOOT_LABEL "%s%s%s", boot,
                   has_space ? " " : "", space);
    return is_known;
}

/* One clock is read between two readings of the other. The quickest attempt was least disturbed. */
void tld_describe_clocks(tld_label_text *label)
{
    uint64_t quickest = UINT64_MAX;
    uint64_t monotonic = 0;
    uint64_t raw = 0;
    for (int i = 0; i < ATTEMPTS; i++) {
        const uint64_t before = tld_now_ns();
        const uint64_t reading = tld_clock_ns(CLOCK_MONOTONIC_RAW);
        const uint64_t taken = tld_now_ns() - before;
        if (taken < quickest) {
            quickest = taken;
            monotonic = before + taken / 2;
            raw = reading;
        }
    }
    (void)snprintf(label->text, sizeof label->text, TLD_CLOCKS_LABEL "%" PRIu64 " %" PRIu64,
                   monotonic, raw);
}
