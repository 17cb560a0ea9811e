#include "trace/clocks.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "common/clock.h"
#include "common/clock_labels.h"

enum {
    BOOT_ID_SIZE = 36,
    ATTEMPTS = 4
};

/* A time namespace sets its processes' clocks off from the rest, so it is part of the answer. */
bool tld_describe_boot(tld_clock_label *label)
{
    char boot[BOOT_ID_SIZE + 1] = "";
    char space[32] = "";
    const int fd = open("/proc/sys/kernel/random/boot_id", O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    const bool is_known = read(fd, boot, BOOT_ID_SIZE) == BOOT_ID_SIZE;
    (void)close(fd);
    const bool has_space = readlink("/proc/self/ns/time", space, sizeof space - 1) > 0;
    (void)snprintf(label->text, sizeof label->text, TLD_BOOT_LABEL "%s%s%s", boot,
                   has_space ? " " : "", space);
    return is_known;
}

/* One clock is read between two readings of the other. The quickest attempt was least disturbed. */
void tld_describe_clocks(tld_clock_label *label)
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
