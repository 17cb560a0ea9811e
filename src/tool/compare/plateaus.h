/* Divides a noisy series of levels into plateaus. It knows nothing of layers. */
#ifndef TLD_COMPARE_PLATEAUS_H
#define TLD_COMPARE_PLATEAUS_H

#include <stdbool.h>
#include <stddef.h>
#include <tldecode/status.h>

/* A level that is held for fewer runs than this is noise, or too new to tell. */
enum {
    LASTING_RUNS = 3
};

struct series {
    const double *levels; /* logarithms, all finite */
    size_t count;
    double least; /* a smaller difference of levels is none */
};

/* Two neighbouring plateaus: from `start` up to `at`, and from `at` up to `end`. */
struct shift {
    size_t start, at, end;
    double before, after; /* their median levels */
    double ratio;         /* as a shift_test measured it; NaN if that rejected it */
    bool lasting;         /* false if the series ends too soon after it to tell */
};

/* Has the last word on a shift, by setting its ratio. */
typedef tld_status shift_test(void *user, struct shift *shift);
typedef tld_status shift_fn(void *user, const struct shift *shift);

/* Calls `take` for each shift, in order. Errors: TLD_E_MEMORY; what `test` or `take` returned. */
tld_status find_shifts(const struct series *series, shift_test *test, shift_fn *take, void *user);

/* Whether a level is nearer to the plateau after the shift than to the one before. */
static inline bool is_shifted(const struct shift *shift, double level)
{
    return (level > (shift->before + shift->after) / 2) == (shift->after > shift->before);
}

/* The median of at least one level. It reorders them. */
double median_level(double *levels, size_t count);

#endif
