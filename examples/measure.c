/*
 * Measures qsort() with the built-in instruments and one of its own, using the installed library:
 *
 *     cc measure.c $(pkg-config --cflags --libs libtldecode-trace) -o measure
 *     ./measure
 */
#include <stdio.h>
#include <stdlib.h>
#include <tldecode/profiler.h>

enum {
    LENGTH = 10000,
    STRIDE = 7919, /* a prime, so that its multiples shuffle the numbers */
    WARM_UP = 3,
    ITERATIONS = 20
};

static unsigned long comparisons;

static int compare(const void *left, const void *right)
{
    const int a = *(const int *)left;
    const int b = *(const int *)right;

    comparisons++;
    return (a > b) - (a < b);
}

static tld_status shuffle_and_sort(void *user)
{
    int *numbers = user;

    for (int i = 0; i < LENGTH; i++)
        numbers[i] = i * STRIDE % LENGTH;
    qsort(numbers, LENGTH, sizeof *numbers, compare);
    return TLD_OK;
}

static tld_status reset_count(void *count)
{
    *(unsigned long *)count = 0;
    return TLD_OK;
}

static tld_status read_count(void *count, tld_readings *readings)
{
    return tld_readings_add(readings, "comparisons", "calls", (double)*(unsigned long *)count);
}

static tld_status measure(tld_profiler *profiler)
{
    static int numbers[LENGTH];
    const tld_instrument counter = {
        .size = sizeof counter,
        .id = "sort",
        .user = &comparisons,
        .start = reset_count,
        .measurements = read_count,
    };
    tld_status status = tld_profiler_add(profiler, &counter);

    if (status == TLD_OK)
        status = tld_profiler_add_builtin(profiler, TLD_CPU_COUNTERS);
    /* The last to be added starts last and stops first, so it does not time the others. */
    if (status == TLD_OK)
        status = tld_profiler_add_builtin(profiler, TLD_WALL_CLOCK);
    if (status == TLD_OK)
        status =
            tld_profiler_run(profiler, "qsort", WARM_UP, ITERATIONS, shuffle_and_sort, numbers);
    return status;
}

static tld_status write_to(void *file, const void *data, size_t size)
{
    return fwrite(data, 1, size, file) == size && fflush(file) == 0 ? TLD_OK : TLD_E_WRITE;
}

int main(void)
{
    tld_profiler *profiler = tld_profiler_new();
    tld_printer *printer = tld_printer_new(TLD_FORMAT_TABLE, 0, write_to, stdout);
    tld_status status = profiler && printer ? measure(profiler) : TLD_E_MEMORY;

    if (status == TLD_OK)
        status = tld_profiler_print(profiler, printer);
    if (status == TLD_OK)
        status = tld_printer_finish(printer);
    if (status != TLD_OK)
        fprintf(stderr, "measure: %s\n", tld_status_text(status));

    tld_printer_free(printer);
    tld_profiler_free(profiler);
    return status == TLD_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
