/* Arm NN prints numbers in the application's locale: 1234.5 can be 1234,5 or 1.234,5 or 1,234.5. */
#ifndef TLD_IMPORT_ARMNN_JSON_NUMERAL_H
#define TLD_IMPORT_ARMNN_JSON_NUMERAL_H

#include "import/slice.h"

enum {
    PRINTED_DECIMALS = 6 /* of every value in a profile, until another tool rewrites it */
};

struct numeral {
    double value;
    size_t decimals;
    char mark; /* before the decimals, or 0 */
};

/* Accepts the whole of `text` or fails. Its last point or comma is taken for the decimal mark. */
bool read_numeral(struct slice text, struct numeral *numeral);

/* Whether a trimmed line is one value as Arm NN prints it, with or without a comma after it. */
bool read_printed_value(struct slice line, double *value);
bool is_printed_value(struct slice text);

#endif
