/*
 * The prefix that a logger, a console or a quotation puts before each line. No kind of prefix is
 * known by name: one line gives a sample, and the others are held against it.
 */
#ifndef TLD_IMPORT_ARMNN_JSON_PREFIX_H
#define TLD_IMPORT_ARMNN_JSON_PREFIX_H

#include "import/slice.h"

/* How far a line's prefix may differ from the sample, from least to most. */
enum likeness {
    SAME_WRITER, /* in dates and times only */
    SAME_WORDS,  /* in any number, such as a process id */
    SAME_FIELDS, /* in anything but its number of fields */
    NO_PREFIX,   /* the sample's line had one, and the others have none */
    LIKENESS_COUNT
};

struct prefix {
    struct slice sample; /* trimmed */
    enum likeness likeness;
};

/* Takes the prefix off `line`, and leaves the indentation. False if it has another, or none. */
bool strip_prefix(const struct prefix *prefix, struct slice *line);

#endif
