/* The monotonic clock, for the parts of the project that keep time. */
#ifndef TLD_COMMON_CLOCK_H
#define TLD_COMMON_CLOCK_H

#include <stdint.h>
#include <time.h>

#define TLD_MILLISECOND UINT64_C(1000000)
#define TLD_SECOND UINT64_C(1000000000)

static inline uint64_t tld_clock_ns(clockid_t clock)
{
    struct timespec now = {0};
    (void)clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * TLD_SECOND + (uint64_t)now.tv_nsec;
}

static inline struct timespec tld_timespec(uint64_t ns)
{
    return (struct timespec){.tv_sec = (time_t)(ns / TLD_SECOND),
                             .tv_nsec = (long)(ns % TLD_SECOND)};
}

static inline uint64_t tld_now_ns(void)
{
    return tld_clock_ns(CLOCK_MONOTONIC);
}

#endif
