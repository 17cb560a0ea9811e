/* Chooses the counter samples of a period, so that each still counts what it did. */
#ifndef TLD_CUT_SAMPLES_H
#define TLD_CUT_SAMPLES_H

#include <tldecode/encoder.h>

#include "cut/excerpt.h"

/* All zero is the start. */
struct samples {
    TLD_ARRAY(struct running_total) totals;
    tld_map total_by_uid; /* the index plus one */
    TLD_ARRAY(tld_counter_value) values;
};

/* Learns the counters while the stream is first read. Error: TLD_E_LIMIT. */
tld_status samples_attach(struct samples *samples, tld_parser *parser);

/* Takes every sample in turn, and encodes those of `period`. Errors: the encoder's. */
tld_status samples_copy(struct samples *samples, const tld_sample *sample, struct period period,
                        tld_encoder *encoder);
void samples_free(struct samples *samples);

#endif
