/*
 * The trail of one thing through a stream: which records --guid keeps.
 *
 * What was asked for is followed, and so is all that it owns: a network's layers and inferences, a
 * layer's workloads, the executions of a workload or an inference, a region's inner regions and a
 * class's events. Kept are the records that declare those, the relationships that touch them, and
 * the events, labels and classes that those relationships use. A neighbour is not followed.
 */
#ifndef TLD_FOLLOW_TRAIL_H
#define TLD_FOLLOW_TRAIL_H

#include <tldecode/model.h>

#include "base/error.h"

struct trail;

/* What the search came to, for the user to be told. */
struct trail_outcome {
    size_t matches;         /* how many things the GUID or name stands for */
    struct name_list guids; /* of the first few */
    size_t namesakes;       /* entities passed over, whose name is the number taken as a GUID */
    bool has_doubts;        /* workloads were left out that may be this layer's or another's */
    struct name_list hints; /* without a match: a few names that contain the one asked for */
};

/* Put before a name, this keeps it from being read as a number. */
#define TRAIL_NAME_PREFIX "name:"

/* `wanted` is a GUID in decimal or a name, and must outlast the trail. NULL without memory. */
struct trail *trail_new(const char *wanted);
void trail_free(struct trail *trail);

/* Errors: TLD_E_MEMORY; TLD_E_LIMIT if the parser has no room for a callback. */
tld_status trail_attach(struct trail *trail, tld_parser *parser);

/*
 * References can point forward, so the trail is laid once the stream is over. `model` holds the
 * stream's TRAIL_RECORDS, and must outlast the trail. Error: TLD_E_MEMORY.
 */
tld_status trail_finish(struct trail *trail, const tld_model *model);

/* These are for a finished trail. */
const struct trail_outcome *trail_outcome(const struct trail *trail);

/* The kinds of record that have GUIDs. */
#define TRAIL_RECORDS (TLD_RECORD_TIMELINE & ~TLD_RECORD_DECLARATION)

/* Whether it keeps the model's record at `index`. `kind` is one of TRAIL_RECORDS. */
bool trail_keeps_record(const struct trail *trail, enum tld_record_kind kind, size_t index);

/* The same for what a parser gives to a message callback, when the stream is read again. */
bool trail_keeps_message(const struct trail *trail, const tld_message *message);

#endif
