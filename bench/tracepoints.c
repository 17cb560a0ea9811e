/* Times pairs of LTTng-UST tracepoints as regions.c times regions: in bursts, or COUNT of them. */
#include <stdlib.h>

#include "timing.h"

#define LTTNG_UST_TRACEPOINT_CREATE_PROBES
#define LTTNG_UST_TRACEPOINT_DEFINE
#include "provider.h"

static void pass_tracepoints(long count)
{
    for (long i = 0; i < count; i++) {
        lttng_ust_tracepoint(bench, begin, LABEL);
        lttng_ust_tracepoint(bench, end);
    }
}

static void time_bursts(void)
{
    for (int i = 0; i < BURSTS; i++)
        time_burst("burst", pass_tracepoints);
}

static void time_sustained(long count)
{
    uint64_t start = now();
    pass_tracepoints(count);
    print_cost("sustained", start, count);
}

int main(int argc, char **argv)
{
    if (!lttng_ust_tracepoint_enabled(bench, begin) || !lttng_ust_tracepoint_enabled(bench, end)) {
        fputs("tracepoints: no session is recording\n", stderr);
        return EXIT_FAILURE;
    }
    if (argc == 1)
        time_bursts();
    else
        time_sustained(strtol(argv[1], NULL, 10));
    return EXIT_SUCCESS;
}
