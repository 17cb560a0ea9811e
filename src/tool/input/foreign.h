/* Files that people give us and that we do not read. Each is named, with what to do instead. */
#ifndef TLD_INPUT_FOREIGN_H
#define TLD_INPUT_FOREIGN_H

#include "input/receiver.h"
#include "input/source.h"

/* By a magic number. */
bool foreign_binary_probe(struct source *source);
tld_status foreign_binary_refuse(struct source *source, const struct receiver *receiver);

/* By what the text, which is all in `source->peeked`, holds. */
bool foreign_text_probe(struct source *source);
tld_status foreign_text_refuse(struct source *source, const struct receiver *receiver);

#endif
