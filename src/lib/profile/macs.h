/* Counts the multiply-accumulates of a layer from the shapes of its tensors. */
#ifndef TLD_PROFILE_MACS_H
#define TLD_PROFILE_MACS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    TLD_HIGHEST_RANK = 8
};

/* All zero is unknown. */
typedef struct tld_shape {
    size_t rank;
    uint64_t sizes[TLD_HIGHEST_RANK];
} tld_shape;

typedef enum tld_data_layout {
    TLD_ANY_LAYOUT,     /* not known: a count is given only if the shapes leave no doubt */
    TLD_CHANNELS_FIRST, /* NCHW and NCDHW */
    TLD_CHANNELS_LAST   /* NHWC and NDHWC */
} tld_data_layout;

/* Strides, padding, groups and transposes need no mention, since the shapes show their effect. */
typedef struct tld_operands {
    tld_shape input;
    tld_shape weights; /* or the second factor of a matrix product */
    tld_shape output;
    tld_data_layout layout;
} tld_operands;

/* These two read such text as "1x32x32x3" and "NHWC". Any other, or NULL, gives unknown. */
tld_shape tld_parse_shape(const char *text);
tld_data_layout tld_parse_data_layout(const char *text);

/* 0 if it is unknown: for another operator, for shapes that do not fit it, and past 64 bits. */
uint64_t tld_count_macs(const char *op_type, const tld_operands *operands);

/* Whether layers of a kind, which may be NULL, multiply and accumulate, countably or not. */
bool tld_does_macs(const char *op_type);

#endif
