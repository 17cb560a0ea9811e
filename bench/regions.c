/* Times empty regions: in short bursts, or COUNT of them with the writing included. */
#include <stdlib.h>
#include <tldecode/trace.h>

#include "timing.h"

static void read_clock_twice(long count)
{
    for (long i = 0; i < count; i++) {
        now();
        now();
    }
}

static void pass_regions(long count)
{
    for (long i = 0; i < count; i++) {
        TLD_TRACE_REGION(LABEL);
    }
}

static void require(tld_status status)
{
    if (status == TLD_OK)
        return;
    fprintf(stderr, "regions: %s\n", tld_status_text(status));
    exit(EXIT_FAILURE);
}

static void time_bursts(const char *path)
{
    for (int i = 0; i < BURSTS; i++)
        time_burst("off", pass_regions);
    require(tld_trace_start(path, 0));
    /* They take turns, to share any slow spell. */
    for (int i = 0; i < BURSTS; i++) {
        time_burst("clocks", read_clock_twice);
        time_burst("burst", pass_regions);
    }
    require(tld_trace_stop());
}

static void time_sustained(const char *path, long count)
{
    uint64_t start = now();
    require(tld_trace_start(path, 0));
    pass_regions(count);
    require(tld_trace_stop());
    print_cost("sustained", start, count);
}

int main(int argc, char **argv)
{
    if (argc != 2 && argc != 3) {
        fputs("usage: regions FILE [COUNT]\n", stderr);
        return EXIT_FAILURE;
    }
    if (argc == 2)
        time_bursts(argv[1]);
    else
        time_sustained(argv[1], strtol(argv[2], NULL, 10));
    return EXIT_SUCCESS;
}
