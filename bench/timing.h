/* How the tracing benchmarks time a loop, so that each tracer is timed alike. */
#ifndef BENCH_TIMING_H
#define BENCH_TIMING_H

#include <stdint.h>
#include <stdio.h>
#include <time.h>

#define LABEL "region"

/* All the bursts together fit in a tracer's 32 MiB, so none of them waits for the writer. */
enum {
    BURSTS = 21,
    BURST_LENGTH = 10000,
    PAUSE_NS = 20000000
};

typedef void loop_fn(long count);

static inline uint64_t now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

/* Prints the name, and the nanoseconds that each of `count` turns has taken since `start`. */
static inline void print_cost(const char *name, uint64_t start, long count)
{
    printf("%s %.3f\n", name, (double)(now() - start) / (double)count);
}

static inline void time_burst(const char *name, loop_fn *loop)
{
    nanosleep(&(struct timespec){.tv_nsec = PAUSE_NS}, NULL);
    uint64_t start = now();
    loop(BURST_LENGTH);
    print_cost(name, start, BURST_LENGTH);
}

#endif
