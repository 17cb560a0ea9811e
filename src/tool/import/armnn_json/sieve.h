/*
 * Sifts one document's lines from whatever else a log has among them. A line belongs to it if it
 * has the prefix of the first, is indented as deeply as its place calls for, and can come next.
 */
#ifndef TLD_IMPORT_ARMNN_JSON_SIEVE_H
#define TLD_IMPORT_ARMNN_JSON_SIEVE_H

#include "import/armnn_json/site.h"
#include "import/armnn_json/skeleton.h"

struct json_sifted {
    struct json_skeleton skeleton; /* of the value of "ArmNN"; the caller frees it in any case */
    enum json_fit fit;
    bool is_cut;       /* it fits as far as it goes */
    const char *stop;  /* the document's end, or the line at fault */
    size_t doubts;     /* lines left out or pieced together that may have held data */
    const char *doubt; /* the first of them */
    struct prefix prefix;
};

/* Reads the members from `first` on. The line that holds it is the document's for certain. */
struct json_sifted json_sift(const struct json_site *site, const char *first, struct prefix prefix,
                             size_t most_numbers);

#endif
