/* Counts the networks, inferences and losses of a stream while it is being recorded. */
#ifndef TLD_RECORD_WATCH_H
#define TLD_RECORD_WATCH_H

#include "check/audit.h"
#include "graph/resolver.h"

struct watch {
    uint64_t networks;
    uint64_t started; /* inferences */
    uint64_t finished;
    uint64_t losses;
    char first_loss[TLD_MESSAGE_SIZE];

    tld_resolver resolver;
    tld_map inferences;
    struct audit *audit;
};

/* `watch` is all zero, and stays where it is. */
tld_status watch_attach(struct watch *watch, tld_parser *parser);
void watch_free(struct watch *watch);

#endif
