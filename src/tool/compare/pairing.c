#include "compare/pairing.h"

#include <stdlib.h>

enum {
    LARGEST_ALIGNMENT = 32 << 20 /* pairs of parts that are scored */
};

static void pair(struct part *base, struct part *newer)
{
    base->partner = newer;
    newer->partner = base;
}

static void drop_paired(struct pairing *pairing)
{
    for (int side = 0; side < SIDES; side++) {
        size_t kept = 0;
        for (size_t i = 0; i < pairing->count[side]; i++)
            if (!pairing->unpaired[side][i]->partner)
                pairing->unpaired[side][kept++] = pairing->unpaired[side][i];
        pairing->count[side] = kept;
    }
}

struct keyed {
    uint64_t key;
    struct part *part;
    int side;
};

static int compare_keyed(const void *left, const void *right)
{
    const struct keyed *a = left;
    const struct keyed *b = right;
    if (a->key != b->key)
        return TLD_ORDER(a->key, b->key);
    return a->side != b->side ? a->side - b->side : TLD_ORDER(a->part, b->part);
}

/* `all` is sorted by key, and then with the base's parts first. */
static void pair_equal_keys(const struct keyed *all, size_t count, enum quorum quorum,
                            score_fn *score)
{
    for (size_t first = 0, end = 0; first < count; first = end) {
        size_t bases = 0;
        for (; end < count && all[end].key == all[first].key; end++)
            bases += all[end].side == SIDE_BASE;
        const size_t news = end - first - bases;
        if ((quorum == ONE_A_SIDE && end - first != 2) ||
            (quorum == EQUAL_NUMBERS && bases != news))
            continue;
        for (size_t i = first; i < first + TLD_MIN(bases, news); i++)
            if (score(all[i].part, all[i + bases].part) > 0)
                pair(all[i].part, all[i + bases].part);
    }
}

tld_status pair_by_key(struct pairing *pairing, key_fn *key, enum quorum quorum, score_fn *score)
{
    struct keyed *all =
        calloc(pairing->count[SIDE_BASE] + pairing->count[SIDE_NEW] + 1, sizeof *all);
    if (!all)
        return TLD_E_MEMORY;
    size_t count = 0;
    for (int side = 0; side < SIDES; side++) {
        for (size_t i = 0; i < pairing->count[side]; i++) {
            struct part *part = pairing->unpaired[side][i];
            all[count] = (struct keyed){key(part), part, side};
            count += all[count].key != 0;
        }
    }
    qsort(all, count, sizeof *all, compare_keyed);
    pair_equal_keys(all, count, quorum, score);
    free(all);
    drop_paired(pairing);
    return TLD_OK;
}

enum step {
    SKIP_BASE,
    SKIP_NEW,
    PAIR
};

/* A row for each of the base's parts. Of long lists, only a band along the diagonal is kept. */
struct band {
    size_t rows, columns, width;
    uint8_t *steps;
};

static size_t first_column(const struct band *band, size_t row)
{
    const size_t middle = (size_t)((uint64_t)row * band->columns / band->rows);
    return TLD_MIN(middle - TLD_MIN(middle, band->width / 2), band->columns - band->width);
}

/* Needleman-Wunsch: fills the band with the steps to trace back. `best` holds one row of scores. */
static void score_alignments(const struct pairing *pairing, score_fn *score,
                             const struct band *band, double *best)
{
    size_t reached = 0;
    for (size_t i = 0; i < band->rows; i++) {
        const size_t first = first_column(band, i);
        for (; reached < first + band->width; reached++)
            best[reached + 1] = best[reached];
        double diagonal = best[first];
        for (size_t j = first; j < first + band->width; j++) {
            const double gain =
                score(pairing->unpaired[SIDE_BASE][i], pairing->unpaired[SIDE_NEW][j]);
            const double paired = gain > 0 ? diagonal + gain : 0;
            enum step step = best[j + 1] >= best[j] ? SKIP_BASE : SKIP_NEW;
            diagonal = best[j + 1];
            best[j + 1] = TLD_MAX(best[j + 1], best[j]);
            if (paired > best[j + 1]) {
                best[j + 1] = paired;
                step = PAIR;
            }
            band->steps[i * band->width + j - first] = (uint8_t)step;
        }
    }
}

static enum step step_at(const struct band *band, size_t row, size_t column)
{
    const size_t first = first_column(band, row);
    if (column < first)
        return SKIP_BASE;
    return column - first < band->width ? band->steps[row * band->width + column - first]
                                        : SKIP_NEW;
}

tld_status pair_in_order(struct pairing *pairing, score_fn *score)
{
    size_t i = pairing->count[SIDE_BASE];
    size_t j = pairing->count[SIDE_NEW];
    if (i == 0 || j == 0)
        return TLD_OK;
    struct band band = {i, j, TLD_MIN(j, LARGEST_ALIGNMENT / i + 1)};
    band.steps = calloc(i, band.width);
    double *best = calloc(j + 1, sizeof *best);
    const bool allocated = band.steps && best;
    if (allocated)
        score_alignments(pairing, score, &band, best);
    while (allocated && i > 0 && j > 0) {
        const enum step step = step_at(&band, i - 1, j - 1);
        i -= step != SKIP_NEW;
        j -= step != SKIP_BASE;
        if (step == PAIR)
            pair(pairing->unpaired[SIDE_BASE][i], pairing->unpaired[SIDE_NEW][j]);
    }
    free(band.steps);
    free(best);
    drop_paired(pairing);
    return allocated ? TLD_OK : TLD_E_MEMORY;
}
