/* Three-way comparison, for sorting. */
#ifndef TLD_BASE_ORDER_H
#define TLD_BASE_ORDER_H

/* -1, 0 or 1, as `a` is below, equal to or above `b`. */
#define TLD_ORDER(a, b) (((a) > (b)) - ((a) < (b)))

/* For qsort(). */
static inline int tld_compare_doubles(const void *left, const void *right)
{
    return TLD_ORDER(*(const double *)left, *(const double *)right);
}

#endif
