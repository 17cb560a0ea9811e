/*
 * First the peaks and dips that are too brief to count are flattened, which leaves true edges where
 * they were. Each jump in what remains is then tested, the smallest first, and the plateaus on
 * either side of one that fails are joined.
 */
#include "compare/plateaus.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/compiler.h"

#define MOST_FLUKES 0.05 /* how many plateaus like a shift's the series may be due by chance */

struct edge {
    struct shift shift;
    double jump;
    bool tested;
};

struct search {
    const struct series *series;
    shift_test *test;
    void *user;
    double *flat;    /* the levels without their brief peaks and dips */
    double *scratch; /* room for as many */
    TLD_ARRAY(struct edge) edges;
};

double median_level(double *levels, size_t count)
{
    qsort(levels, count, sizeof *levels, tld_compare_doubles);
    return (levels[(count - 1) / 2] + levels[count / 2]) / 2;
}

/* Lowers each level to the highest that LASTING_RUNS in a row around it all reach. */
static void cut_peaks(const double *levels, size_t count, double *cut)
{
    for (size_t i = 0; i < count; i++)
        cut[i] = -INFINITY;
    for (size_t start = 0; start + LASTING_RUNS <= count; start++) {
        double lowest = INFINITY;
        for (size_t i = start; i < start + LASTING_RUNS; i++)
            lowest = fmin(lowest, levels[i]);
        for (size_t i = start; i < start + LASTING_RUNS; i++)
            cut[i] = fmax(cut[i], lowest);
    }
}

/* Noise only adds time, so the peaks go first, and a brief dip at the very start is believed. */
static void flatten(const struct search *search)
{
    const size_t count = search->series->count;
    double *flat = search->flat;
    double *inverted = search->scratch;
    cut_peaks(search->series->levels, count, inverted);
    for (size_t i = 0; i < count; i++)
        inverted[i] = -inverted[i];
    cut_peaks(inverted, count, flat);
    for (size_t i = 0; i < count; i++)
        flat[i] = i + 1 < LASTING_RUNS ? -inverted[i] : -flat[i];
}

/* Jumps in one direction with no plateau between them are one edge, at the largest. */
static tld_status list_edges(struct search *search)
{
    for (size_t at = 1; at + LASTING_RUNS <= search->series->count; at++) {
        const struct edge edge = {{.at = at, .lasting = true},
                                  search->flat[at] - search->flat[at - 1]};
        if (fabs(edge.jump) <= search->series->least / 2)
            continue;
        if (search->edges.count > 0) {
            struct edge *last = &search->edges.at[search->edges.count - 1];
            if (at - last->shift.at < LASTING_RUNS && last->jump * edge.jump > 0) {
                *last = fabs(edge.jump) > fabs(last->jump) ? edge : *last;
                continue;
            }
        }
        if (!TLD_APPEND(search->edges, edge))
            return TLD_E_MEMORY;
    }
    return TLD_OK;
}

static double median_between(const struct search *search, const double *levels, size_t start,
                             size_t end)
{
    memcpy(search->scratch, levels + start, (end - start) * sizeof *levels);
    return median_level(search->scratch, end - start);
}

/*
 * Some layers flicker between two speeds from run to run, and now and then stay at each for a
 * while. How often the whole series changes sides says how long a stay must be to mean more.
 */
static bool is_fluke(const struct series *series, const struct shift *shift)
{
    size_t crossings = 0;
    for (size_t i = 1; i < series->count; i++)
        crossings += i != shift->at && is_shifted(shift, series->levels[i - 1]) !=
                                           is_shifted(shift, series->levels[i]);
    const double count = (double)series->count;
    const size_t stay = TLD_MIN(shift->at - shift->start, shift->end - shift->at);
    const double places = shift->lasting ? count : 1;
    return places * pow((double)crossings / count, (double)stay) > MOST_FLUKES;
}

static tld_status test_shift(const struct search *search, struct shift *shift)
{
    const struct series *series = search->series;
    shift->before = median_between(search, search->flat, shift->start, shift->at);
    shift->after = median_between(search, shift->lasting ? search->flat : series->levels, shift->at,
                                  shift->end);
    shift->ratio = NAN;
    if (fabs(shift->after - shift->before) <= series->least / 2 || is_fluke(series, shift))
        return TLD_OK;
    return search->test(search->user, shift);
}

static struct edge *smallest_untested(const struct search *search)
{
    struct edge *smallest = NULL;
    for (size_t i = 0; i < search->edges.count; i++) {
        struct edge *edge = &search->edges.at[i];
        if (!edge->tested && (!smallest || fabs(edge->jump) < fabs(smallest->jump)))
            smallest = edge;
    }
    return smallest;
}

static tld_status prune_edges(struct search *search)
{
    for (struct edge *edge; (edge = smallest_untested(search));) {
        const size_t earlier = (size_t)(edge - search->edges.at);
        const size_t later = search->edges.count - earlier - 1;
        edge->shift.start = earlier ? edge[-1].shift.at : 0;
        edge->shift.end = later ? edge[1].shift.at : search->series->count;
        edge->tested = true;
        TLD_TRY(test_shift(search, &edge->shift));
        if (!isnan(edge->shift.ratio))
            continue;
        /* Its neighbours now have a longer plateau. */
        if (earlier)
            edge[-1].tested = false;
        if (later)
            edge[1].tested = false;
        memmove(edge, edge + 1, later * sizeof *edge);
        search->edges.count--;
    }
    return TLD_OK;
}

/* How many of a shift's levels would be on the wrong plateau, if it were at `at`. */
static size_t count_misfits(const struct series *series, const struct shift *shift, size_t at)
{
    size_t count = 0;
    for (size_t i = shift->start; i < shift->end; i++)
        count += is_shifted(shift, series->levels[i]) != (i >= at);
    return count;
}

/*
 * One stray level near an edge moves it in the flattened series. So each edge goes to the nearby
 * place that suits the real levels best, which may leave the last with too few to be lasting.
 */
static void settle_edges(const struct search *search)
{
    const struct series *series = search->series;
    for (size_t i = 0; i < search->edges.count; i++) {
        struct shift *shift = &search->edges.at[i].shift;
        shift->start = i > 0 ? search->edges.at[i - 1].shift.at : 0;
        shift->before = median_between(search, series->levels, shift->start, shift->at);
        shift->after = median_between(search, series->levels, shift->at, shift->end);
        const size_t first = shift->at - TLD_MIN(shift->at - shift->start - 1, LASTING_RUNS);
        const size_t last = TLD_MIN(shift->end - 1, shift->at + LASTING_RUNS);
        for (size_t at = first; at <= last; at++)
            if (count_misfits(series, shift, at) < count_misfits(series, shift, shift->at))
                shift->at = at;
        shift->lasting = shift->at + LASTING_RUNS <= series->count;
    }
}

/* Adds an edge before the last few levels, if they have all left the last plateau one way. */
static tld_status add_recent_edge(struct search *search)
{
    const struct series *series = search->series;
    const size_t end = series->count;
    const double plateau = search->flat[end - 1];
    const double direction = series->levels[end - 1] > plateau ? 1 : -1;
    struct edge edge = {{.at = end, .end = end}};
    while (end - edge.shift.at + 1 < LASTING_RUNS &&
           (series->levels[edge.shift.at - 1] - plateau) * direction > series->least)
        edge.shift.at--;
    if (edge.shift.at == end)
        return TLD_OK;
    if (search->edges.count > 0)
        edge.shift.start = search->edges.at[search->edges.count - 1].shift.at;
    TLD_TRY(test_shift(search, &edge.shift));
    return isnan(edge.shift.ratio) || TLD_APPEND(search->edges, edge) ? TLD_OK : TLD_E_MEMORY;
}

static tld_status search_series(struct search *search, shift_fn *take)
{
    flatten(search);
    TLD_TRY(list_edges(search));
    TLD_TRY(prune_edges(search));
    settle_edges(search);
    if (search->edges.count == 0 || search->edges.at[search->edges.count - 1].shift.lasting)
        TLD_TRY(add_recent_edge(search));
    for (size_t i = 0; i < search->edges.count; i++)
        TLD_TRY(take(search->user, &search->edges.at[i].shift));
    return TLD_OK;
}

tld_status find_shifts(const struct series *series, shift_test *test, shift_fn *take, void *user)
{
    if (series->count <= LASTING_RUNS)
        return TLD_OK;
    double *room = calloc(series->count, 2 * sizeof *room);
    if (!room)
        return TLD_E_MEMORY;
    struct search search = {series, test, user, room, room + series->count};
    const tld_status status = search_series(&search, take);
    free(search.edges.at);
    free(room);
    return status;
}
