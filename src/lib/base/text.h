/* Questions about text that may not be valid UTF-8. */
#ifndef TLD_BASE_TEXT_H
#define TLD_BASE_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define TLD_NOT_UTF8 UINT32_MAX

typedef struct tld_character {
    uint32_t code; /* TLD_NOT_UTF8 for a single byte that starts no valid sequence */
    unsigned size;
} tld_character;

/* The character at `text`, which is before `end`. */
tld_character tld_next_character(const char *text, const char *end);

/* Whether a terminal would act on it: controls, and the marks that reorder or break a line. */
bool tld_is_control(uint32_t code);

/* The columns that a printable character takes in a terminal. */
unsigned tld_character_width(uint32_t code);

/* Matches a shell pattern: *, ?, [set] and \ to quote. Slashes and dots are nothing special. */
bool tld_glob(const char *pattern, const char *text);

/* Whether two strings are equal, where either may be NULL. */
bool tld_same_text(const char *a, const char *b);

/* False if `text` is NULL. */
bool tld_starts_with(const char *text, const char *start);

enum {
    TLD_BRIEF_BYTES = 120 /* so that three fit in a message */
};

/* A name from an input, made short enough for a sentence. */
typedef struct tld_brief_name {
    char text[TLD_BRIEF_BYTES + 1];
} tld_brief_name;

/* A longer name loses its middle, since names differ at both ends. Characters stay whole. */
tld_brief_name tld_brief(const char *name);
tld_brief_name tld_brief_bytes(const char *name, size_t size);

#endif
