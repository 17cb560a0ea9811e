/* How a document is written, which helps to tell its lines from those of other writers. */
#ifndef TLD_IMPORT_ARMNN_JSON_STYLE_H
#define TLD_IMPORT_ARMNN_JSON_STYLE_H

#include "import/armnn_json/site.h"

/* Indentation is in columns, after any prefix. */
struct json_style {
    bool as_printed;   /* by Arm NN: no other tool has rewritten its numbers */
    bool is_indented;  /* deeper lines are indented further */
    size_t margin;     /* the indentation that every line has */
    size_t key_indent; /* of "ArmNN" */
};

/* Goes by the first `raw` array. */
struct json_style json_style_of(const struct json_site *site);

#endif
