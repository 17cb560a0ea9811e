/*
 * Traces four threads, each of which sorts three batches of numbers:
 *
 *     cc -pthread trace.c $(pkg-config --cflags --libs libtldecode-trace) -o trace
 *     TLD_TRACE=run.bin ./trace && tldecode report run.bin
 *     TLD_TRACE=run.json ./trace    # for Perfetto
 */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tldecode/trace.h>

enum {
    THREADS = 4,
    BATCHES = 3,
    BATCH_SIZE = 4096,
    SHORT_RUN = 1024
};

static int compare(const void *a, const void *b)
{
    const unsigned left = *(const unsigned *)a, right = *(const unsigned *)b;

    return (left > right) - (left < right);
}

static void merge(unsigned *numbers, size_t half, size_t count)
{
    TLD_TRACE_FUNCTION();
    unsigned first[BATCH_SIZE / 2];

    memcpy(first, numbers, half * sizeof *first);
    for (size_t left = 0, right = half, out = 0; left < half; out++)
        numbers[out] =
            right < count && numbers[right] < first[left] ? numbers[right++] : first[left++];
}

/* Each depth of the recursion gets a row of its own in the report. */
static void sort(unsigned *numbers, size_t count)
{
    TLD_TRACE_FUNCTION();
    const size_t half = count / 2;

    if (count <= SHORT_RUN) {
        qsort(numbers, count, sizeof *numbers, compare);
        return;
    }
    sort(numbers, half);
    sort(numbers + half, count - half);
    merge(numbers, half, count);
}

static void fill(unsigned *numbers, unsigned *seed)
{
    TLD_TRACE_FUNCTION();

    for (size_t i = 0; i < BATCH_SIZE; i++)
        numbers[i] = *seed = *seed * 1664525U + 1013904223U;
}

static void *work(void *seed)
{
    TLD_TRACE_FUNCTION();
    unsigned numbers[BATCH_SIZE];

    for (int i = 0; i < BATCHES; i++) {
        TLD_TRACE_REGION("batch");

        fill(numbers, seed);
        sort(numbers, BATCH_SIZE);
    }
    return NULL;
}

int main(void)
{
    pthread_t threads[THREADS];
    unsigned seeds[THREADS] = {1, 2, 3, 4};
    int started = 0;

    /* A manual duration, for a stretch that is not a scope. */
    TLD_TRACE_BEGIN("all threads");
    while (started < THREADS && pthread_create(&threads[started], NULL, work, &seeds[started]) == 0)
        started++;
    for (int i = 0; i < started; i++)
        pthread_join(threads[i], NULL);
    TLD_TRACE_END("all threads");

    printf("sorted %d batches\n", started * BATCHES);
    return started == THREADS ? EXIT_SUCCESS : EXIT_FAILURE;
}
