/* The counters that a stream has declared, one record for each uid. All zero is empty. */
#ifndef TLD_MODEL_COUNTERS_H
#define TLD_MODEL_COUNTERS_H

#include <math.h>
#include <tldecode/model.h>

#include "base/arena.h"
#include "base/array.h"
#include "base/map.h"

typedef struct tld_counter_list {
    TLD_ARRAY(tld_counter_record) records;
    tld_map by_uid; /* the index plus one */
    tld_arena text;
} tld_counter_list;

/* A callback for a tld_counter_list. A uid that is declared again keeps its first meaning. */
tld_counter_directory_fn tld_counter_list_add;

const tld_counter_record *tld_counter_list_find(const tld_counter_list *list, uint16_t uid);
void tld_counter_list_free(tld_counter_list *list);

/* NaN for one that cannot be right, such as the 0 of a writer that never set it. */
static inline double tld_multiplier_of(const tld_counter *counter)
{
    return isnormal(counter->multiplier) ? counter->multiplier : NAN;
}

#endif
