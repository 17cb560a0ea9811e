/* Small macros that every part uses, and what the code asks of GCC and Clang beyond C11. */
#ifndef TLD_BASE_COMPILER_H
#define TLD_BASE_COMPILER_H

#define TLD_PRINTF(format_at, arguments_at) __attribute__((format(printf, format_at, arguments_at)))
#define TLD_COLD __attribute__((cold))
#define TLD_NOINLINE __attribute__((noinline))
#define TLD_INLINE static inline __attribute__((always_inline))

#define TLD_COUNT(array) (sizeof(array) / sizeof(array)[0])
#define TLD_MIN(a, b) ((a) < (b) ? (a) : (b))
#define TLD_MAX(a, b) ((a) > (b) ? (a) : (b))

/* Returns from the calling function with any status but TLD_OK. */
#define TLD_TRY(call)                                                                              \
    do {                                                                                           \
        const tld_status tried = (call);                                                           \
        if (tried != TLD_OK)                                                                       \
            return tried;                                                                          \
    } while (0)

/* -1, 0 or 1, as `a` is below, equal to or above `b`. */
#define TLD_ORDER(a, b) (((a) > (b)) - ((a) < (b)))

/* For qsort(). */
static inline int tld_compare_doubles(const void *left, const void *right)
{
    return TLD_ORDER(*(const double *)left, *(const double *)right);
}

#endif
