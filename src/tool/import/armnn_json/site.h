/* Where the documents stand in a log. Each is found by its key, "ArmNN". */
#ifndef TLD_IMPORT_ARMNN_JSON_SITE_H
#define TLD_IMPORT_ARMNN_JSON_SITE_H

#include "import/armnn_json/prefix.h"

/* One document's place in a text that has no NUL. */
struct json_site {
    const char *line;    /* the start of the line with "ArmNN" */
    const char *key;     /* that key */
    const char *brace;   /* its value */
    const char *end;     /* the document cannot reach past this */
    bool braces_pair_up; /* in the JSON that holds it; for the caller to set */
};

/* Finds the first in `text`, and lets it reach to the text's end. */
bool json_find_site(struct slice text, struct json_site *site);

/* The same, but it passes over an "ArmNN" of something else, such as a program's settings. */
bool json_find_profile_site(struct slice text, struct json_site *site);

/* What a logger put before the key on its line. It may be empty. */
struct slice json_site_prefix(const struct json_site *site);

/* If `text` ends after a document's opening brace and before its key is whole, that brace. */
const char *json_find_cut_opening(struct slice text, const struct prefix *prefix);

#endif
