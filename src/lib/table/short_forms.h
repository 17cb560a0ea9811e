/*
 * Shortens the long texts of one column so that they still differ. Losing the middle is enough for
 * most, but a model's names can share both ends: those keep the places where they part.
 */
#ifndef TLD_TABLE_SHORT_FORMS_H
#define TLD_TABLE_SHORT_FORMS_H

#include <tldecode/status.h>

#include "base/arena.h"
#include "base/array.h"
#include "base/map.h"

typedef struct tld_short_form {
    const char *text;
    const char *form; /* NULL if the text can simply lose its middle */
    size_t shared;    /* the bytes that it has in common with the one sorted before it */
} tld_short_form;

/* All zero is empty. */
typedef struct tld_short_forms {
    TLD_ARRAY(tld_short_form) items;
    tld_map by_text; /* the index plus one */
    uint64_t seed;
    tld_arena storage;
} tld_short_forms;

/* Notes a text that is too wide, and that lasts as long as `forms`. Error: TLD_E_MEMORY. */
tld_status tld_short_forms_add(tld_short_forms *forms, const char *text);

/* Once all are added: fits them to `width` columns. Error: TLD_E_MEMORY. */
tld_status tld_short_forms_make(tld_short_forms *forms, size_t width);

/* What to show for a text: its short form, or else the text itself. */
const char *tld_short_form_of(const tld_short_forms *forms, const char *text);

void tld_short_forms_free(tld_short_forms *forms);

#endif
