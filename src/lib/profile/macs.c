#include "profile/macs.h"

#include <string.h>

#include "base/compiler.h"
#include "base/text.h"

tld_shape tld_parse_shape(const char *text)
{
    tld_shape shape = {0};
    while (text && shape.rank < TLD_HIGHEST_RANK) {
        const size_t digits = strspn(text, "0123456789");
        if (digits == 0 || digits > strlen("4294967295"))
            break;
        for (const char *end = text + digits; text < end; text++)
            shape.sizes[shape.rank] = shape.sizes[shape.rank] * 10 + (uint64_t)(*text - '0');
        shape.rank++;
        if (!*text)
            return shape;
        if (*text++ != 'x')
            break;
    }
    return (tld_shape){0};
}

tld_data_layout tld_parse_data_layout(const char *text)
{
    if (tld_same_text(text, "NCHW") || tld_same_text(text, "NCDHW"))
        return TLD_CHANNELS_FIRST;
    if (tld_same_text(text, "NHWC") || tld_same_text(text, "NDHWC"))
        return TLD_CHANNELS_LAST;
    return TLD_ANY_LAYOUT;
}

/* An overflow gives 0, which every later product keeps. */
static uint64_t times(uint64_t a, uint64_t b)
{
    uint64_t product;
    return __builtin_mul_overflow(a, b, &product) ? 0 : product;
}

static uint64_t elements(const tld_shape *shape)
{
    uint64_t count = shape->rank > 0;
    for (size_t i = 0; i < shape->rank; i++)
        count = times(count, shape->sizes[i]);
    return count;
}

/* The functions from here on get tensors that have elements, and a layout that is known. */

static uint64_t channels(const tld_shape *shape, tld_data_layout layout)
{
    return shape->sizes[layout == TLD_CHANNELS_FIRST ? 1 : shape->rank - 1];
}

static bool all_have_rank(const tld_operands *of, size_t rank)
{
    return of->input.rank == rank && of->weights.rank == rank && of->output.rank == rank;
}

/* A convolution of any kind uses each weight once for each pixel of one tensor, in each batch. */
static uint64_t once_a_pixel(const tld_operands *of, const tld_shape *image)
{
    return times(elements(image) / channels(image, of->layout), elements(&of->weights));
}

/* Each of the `filters` makes one channel out of `depth`, which in groups is not all of them. */
static bool filters_fit(const tld_operands *of, uint64_t filters, uint64_t depth)
{
    return channels(&of->output, of->layout) == filters &&
           channels(&of->input, of->layout) % depth == 0;
}

/* The weights are OHWI or OIHW, after the layout. */
static bool is_convolution_2d(const tld_operands *of)
{
    return all_have_rank(of, 4) &&
           filters_fit(of, of->weights.sizes[0], channels(&of->weights, of->layout));
}

static uint64_t convolution_2d(const tld_operands *of)
{
    return is_convolution_2d(of) ? once_a_pixel(of, &of->output) : 0;
}

/* It spreads each pixel of its input, where the others gather each of their output. */
static uint64_t transposed_convolution(const tld_operands *of)
{
    return is_convolution_2d(of) ? once_a_pixel(of, &of->input) : 0;
}

/* The weights are DHWIO in either layout. */
static uint64_t convolution_3d(const tld_operands *of)
{
    return all_have_rank(of, 5) && filters_fit(of, of->weights.sizes[4], of->weights.sizes[3])
               ? once_a_pixel(of, &of->output)
               : 0;
}

/* With a multiplier M, the weights are 1 x H x W x IM in later releases, and MIHW in earlier. */
static uint64_t depthwise_convolution(const tld_operands *of)
{
    if (!all_have_rank(of, 4))
        return 0;
    const uint64_t *weights = of->weights.sizes;
    const uint64_t in = channels(&of->input, of->layout);
    const uint64_t out = channels(&of->output, of->layout);
    const bool fits = (weights[0] == 1 && (weights[3] == out || weights[1] == out)) ||
                      (weights[1] == in && weights[0] * in == out);
    return fits && out % in == 0 ? once_a_pixel(of, &of->output) : 0;
}

/* The other side of a matrix that has `side` rows or columns; 0 if it has not. */
static uint64_t other_side(const uint64_t matrix[2], uint64_t side)
{
    if (matrix[0] == side)
        return matrix[1];
    return matrix[1] == side ? matrix[0] : 0;
}

/* The input, of any rank, is read as a row of `depth` values for each row of the output. */
static uint64_t fully_connected(const tld_operands *of)
{
    const uint64_t units = of->output.sizes[of->output.rank - 1];
    const uint64_t depth = of->weights.rank == 2 ? other_side(of->weights.sizes, units) : 0;
    const uint64_t rows = elements(&of->output) / units;
    return times(rows, depth) == elements(&of->input) ? times(elements(&of->output), depth) : 0;
}

/* Axes are counted from the last, as broadcasting aligns them. */
static uint64_t size_from_end(const tld_shape *shape, size_t axis)
{
    return axis < shape->rank ? shape->sizes[shape->rank - 1 - axis] : 1;
}

/* Whether the axes other than the matrix's, which are `columns` and the next, broadcast. */
static bool batches_fit(const tld_operands *of, size_t columns)
{
    for (size_t axis = 0; axis < TLD_HIGHEST_RANK; axis++) {
        const uint64_t x = size_from_end(&of->input, axis);
        const uint64_t y = size_from_end(&of->weights, axis);
        const bool fits =
            (x == y || x == 1 || y == 1) && size_from_end(&of->output, axis) == TLD_MAX(x, y);
        if (!fits && axis != columns && axis != columns + 1)
            return false;
    }
    return true;
}

/* The matrices are the last two axes or, with channels last, the two before the channels. */
static uint64_t matrix_product(const tld_operands *of)
{
    const size_t columns = of->layout == TLD_CHANNELS_LAST;
    const size_t least_rank = TLD_MIN(of->output.rank, TLD_MIN(of->input.rank, of->weights.rank));
    if (least_rank < (columns ? 4 : 2) || !batches_fit(of, columns))
        return 0;
    const uint64_t *x = &of->input.sizes[of->input.rank - columns - 2];
    const uint64_t *y = &of->weights.sizes[of->weights.rank - columns - 2];
    const uint64_t depth = other_side(x, size_from_end(&of->output, columns + 1));
    return depth == other_side(y, size_from_end(&of->output, columns))
               ? times(elements(&of->output), depth)
               : 0;
}

static const struct counter {
    const char *op_type;
    uint64_t (*count)(const tld_operands *of); /* NULL if three shapes do not tell */
} counters[] = {
    {"BatchMatMul", matrix_product},
    {"Convolution2d", convolution_2d},
    {"Convolution3d", convolution_3d},
    {"DepthwiseConvolution2d", depthwise_convolution},
    {"FullyConnected", fully_connected},
    {"TransposeConvolution2d", transposed_convolution},
    {"Lstm"},
    {"PreCompiled"},
    {"QLstm"},
    {"QuantizedLstm"},
    {"UnidirectionalSequenceLstm"},
};

static const struct counter *counter_of(const char *op_type)
{
    for (size_t i = 0; i < TLD_COUNT(counters); i++)
        if (tld_same_text(op_type, counters[i].op_type))
            return &counters[i];
    return NULL;
}

bool tld_does_macs(const char *op_type)
{
    return counter_of(op_type) != NULL;
}

uint64_t tld_count_macs(const char *op_type, const tld_operands *operands)
{
    const struct counter *counter = counter_of(op_type);
    tld_operands of = *operands;
    if (!counter || !counter->count || !elements(&of.input) || !elements(&of.weights) ||
        !elements(&of.output))
        return 0;
    if (of.layout != TLD_ANY_LAYOUT)
        return counter->count(&of);
    of.layout = TLD_CHANNELS_FIRST;
    const uint64_t first = counter->count(&of);
    of.layout = TLD_CHANNELS_LAST;
    const uint64_t last = counter->count(&of);
    return first && last && first != last ? 0 : TLD_MAX(first, last);
}
