/*
 * What --anonymize does to each record. A label is replaced unless it is known to be harmless: one
 * of Arm NN's own words, a backend, or a layer's operator, shape or parameters. One label can be
 * both, as when a layer is named "workload"; it then stays, and the name gets a label of its own.
 */
#ifndef TLD_CUT_ANONYMIZER_H
#define TLD_CUT_ANONYMIZER_H

#include <tldecode/encoder.h>

#include "cut/pseudonyms.h"
#include "graph/resolver.h"

/* All zero is the start. */
struct anonymizer {
    tld_resolver resolver;
    tld_map uses;     /* by symbol: how a label is used */
    tld_map old_keys; /* by relationship, up to Arm NN 20.05: the symbol of its key */
    tld_map aliases;  /* by hashed GUID: a number */
    struct pseudonyms pseudonyms;
    bool failed;
};

/* Learns the labels while the stream is first read. Errors: TLD_E_MEMORY; TLD_E_LIMIT. */
tld_status anonymizer_attach(struct anonymizer *anonymizer, tld_parser *parser);

/* Afterwards, each of these encodes a record anonymized. Errors: the encoder's. */
tld_status anonymize_metadata(struct anonymizer *anonymizer, tld_metadata metadata,
                              tld_encoder *to);
tld_status anonymize_label(struct anonymizer *anonymizer, tld_label label, tld_encoder *to);
tld_status anonymize_entity(struct anonymizer *anonymizer, tld_entity entity, tld_encoder *to);
tld_status anonymize_event_class(struct anonymizer *anonymizer, tld_event_class event_class,
                                 tld_encoder *to);
tld_status anonymize_event(struct anonymizer *anonymizer, tld_event event, tld_encoder *to);
tld_status anonymize_relationship(struct anonymizer *anonymizer, tld_relationship relationship,
                                  tld_encoder *to);
void anonymizer_free(struct anonymizer *anonymizer);

#endif
