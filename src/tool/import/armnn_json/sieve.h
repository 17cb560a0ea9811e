/*
 * Sifts one document's lines from whatever else a log has among them. A line belongs to it if it
 * has the prefix of the first, is indented as deeply as its place calls for, and can come next.
 */
#ifndef TLD_IMPORT_ARMNN_JSON_SIEVE_H
#define TLD_IMPORT_ARMNN_JSON_SIEVE_H

#include "import/armnn_json/skeleton.h"

/* Where a document stands in a text that has no NUL. */
struct json_site {
    const char *line;  /* the start of the line with "ArmNN" */
    const char *key;   /* that key */
    const char *brace; /* its value */
    const char *end;   /* the document cannot reach past this */
};

/* Finds the first in `text`, and lets it reach to the text's end. */
bool json_find_site(struct slice text, struct json_site *site);

struct json_sifted {
    struct json_skeleton skeleton; /* of the value of "ArmNN"; the caller frees it in any case */
    enum json_fit fit;
    bool is_cut;       /* it fits as far as it goes */
    const char *stop;  /* the document's end, or the line at fault */
    size_t doubts;     /* lines left out or pieced together that may have held data */
    const char *doubt; /* the first of them */
    struct prefix prefix;
};

struct json_sifted json_sift(const struct json_site *site, size_t most_numbers);

/* If `text` ends after a document's opening brace and before its key is whole, that line. */
const char *json_find_cut_opening(struct slice text, const struct prefix *prefix);

#endif
