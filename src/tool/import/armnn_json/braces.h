/*
 * Whether the JSON around a document is whole. A lost or a stray line leaves a brace spare, which
 * is the only sign of it where there is no indentation. The log's other braces have no say.
 */
#ifndef TLD_IMPORT_ARMNN_JSON_BRACES_H
#define TLD_IMPORT_ARMNN_JSON_BRACES_H

#include "import/armnn_json/site.h"

/* One pass through a log, an outermost object at a time. It starts as {log}. */
struct json_braces {
    struct slice rest;
    bool pair_up; /* in the object before `rest` */
};

/* Of the outermost object that holds `site`. Ask about sites in their order. */
bool json_braces_pair_up(struct json_braces *braces, const struct json_site *site);

#endif
