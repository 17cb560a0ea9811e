/* Counts a stream's networks and inferences as they arrive; a profile has them only later. */
#ifndef TLD_RECORD_WATCH_H
#define TLD_RECORD_WATCH_H

#include "graph/resolver.h"

struct watch {
    uint64_t networks;
    uint64_t started; /* inferences */
    uint64_t finished;

    tld_resolver resolver;
    tld_map inferences; /* the recent ones, and any that are running */
};

/* `watch` is all zero, and stays where it is. */
tld_status watch_attach(struct watch *watch, tld_parser *parser);
void watch_free(struct watch *watch);

#endif
