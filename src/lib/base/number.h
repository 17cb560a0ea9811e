/*
 * Numbers to text and back, the same in every locale. The formatters write at most TLD_NUMBER_SIZE
 * bytes, add no NUL, and return the end of their text.
 */
#ifndef TLD_BASE_NUMBER_H
#define TLD_BASE_NUMBER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/digits.h"

enum {
    TLD_NUMBER_SIZE = 40
};

/* Room for a number as a C string, returned by value for use in a message. */
typedef struct tld_number_text {
    char text[TLD_NUMBER_SIZE];
} tld_number_text;

char *tld_format_number(char *out, uint64_t value);
/* `value` / 10^decimals, exactly: 1500 with 3 decimals is "1.500". */
char *tld_format_scaled(char *out, uint64_t value, unsigned decimals);
/* A finite value, rounded to at most 9 decimals. */
char *tld_format_real(char *out, double value, unsigned decimals);
/* Three figures and a unit, such as "12.3 ms". */
char *tld_format_duration(char *out, uint64_t nanoseconds);
tld_number_text tld_duration_text(uint64_t nanoseconds);

/* The parsers accept the whole of `text` or fail. */
bool tld_parse_number(const char *text, uint64_t *value);
bool tld_parse_real(const char *text, double *value);
/* A real number, with or without a % after it. */
bool tld_parse_percent(const char *text, double *value);
/* A decimal number followed by ns, us, µs, ms, s or nothing, which means ns. */
bool tld_parse_duration(const char *text, uint64_t *nanoseconds);

#endif
