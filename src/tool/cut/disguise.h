/*
 * What --anonymize does to each record. A label is replaced unless it is known to be harmless: one
 * of Arm NN's own words, a backend, or a layer's operator, shape or parameters. One label can be
 * both, as when a layer is named "workload"; it then stays, and the name gets a label of its own.
 */
#ifndef TLD_CUT_DISGUISE_H
#define TLD_CUT_DISGUISE_H

#include <tldecode/encoder.h>

#include "cut/pseudonyms.h"
#include "graph/resolver.h"

/* All zero is the start. */
struct disguise {
    tld_resolver resolver;
    tld_map uses;     /* by symbol: how a label is used */
    tld_map old_keys; /* by relationship, up to Arm NN 20.05: the symbol of its key */
    tld_map aliases;  /* by hashed GUID: a number */
    struct pseudonyms pseudonyms;
    bool failed;
};

/* Learns the labels while the stream is first read. Errors: TLD_E_MEMORY; TLD_E_LIMIT. */
tld_status disguise_attach(struct disguise *disguise, tld_parser *parser);

/* Afterwards, each of these encodes a record in disguise. Errors: the encoder's. */
tld_status disguise_metadata(struct disguise *disguise, tld_metadata metadata, tld_encoder *to);
tld_status disguise_label(struct disguise *disguise, tld_label label, tld_encoder *to);
tld_status disguise_entity(struct disguise *disguise, tld_entity entity, tld_encoder *to);
tld_status disguise_event_class(struct disguise *disguise, tld_event_class event_class,
                                tld_encoder *to);
tld_status disguise_event(struct disguise *disguise, tld_event event, tld_encoder *to);
tld_status disguise_relationship(struct disguise *disguise, tld_relationship relationship,
                                 tld_encoder *to);
void disguise_free(struct disguise *disguise);

#endif
