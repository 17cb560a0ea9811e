/*
 * Takes a document a line at a time, and only a line that can come next in JSON. The values of its
 * `raw` arrays, which are nearly all of it, are set apart as doubles: json-c would spend a hundred
 * bytes on each. What remains for json-c is the skeleton.
 */
#ifndef TLD_IMPORT_ARMNN_JSON_SKELETON_H
#define TLD_IMPORT_ARMNN_JSON_SKELETON_H

#include "base/array.h"
#include "import/slice.h"

enum {
    JSON_DEEPEST = 64,
    JSON_MOST_MEMBERS = 500000, /* of a skeleton's objects and arrays */
    JSON_LARGEST_SKELETON = 32 << 20,
    JSON_LONGEST_ARRAY = 1000000
};

/* In `text`, each `raw` is an index into `numbers`, where its length comes before its values. */
struct json_skeleton {
    tld_bytes text;
    TLD_ARRAY(double) numbers;
};

/* Gives back the room that it has not filled. Its numbers may move. */
void json_skeleton_trim(struct json_skeleton *skeleton);
void json_skeleton_free(struct json_skeleton *skeleton);

enum json_fit {
    JSON_FITS,
    JSON_MISFIT,
    JSON_COMMAS, /* that may be within a number or between two */
    JSON_TOO_DEEP,
    JSON_TOO_LARGE, /* from here on, no other reading of the text can help */
    JSON_ARRAY_TOO_LONG,
    JSON_TOO_DENSE,
    JSON_NO_MEMORY
};

struct json_place {
    enum {
        BEFORE_VALUE,
        BEFORE_KEY,
        BEFORE_COLON,
        AFTER_VALUE
    } next;
    size_t depth;
    uint64_t arrays; /* a bit for each open bracket or brace, the innermost lowest */
    size_t members;
    bool after_comma;
    bool after_raw_key;
    bool in_starts; /* the latest key with an id is that of the start times */
    bool in_raw;
    size_t raw_index;
};

/* All zero, but for `most_numbers`, is ready for a document's opening brace. */
struct json_scanner {
    struct json_skeleton skeleton;
    struct json_place place;
    size_t most_numbers;
    bool as_printed; /* by Arm NN, which escapes nothing and gives every value six decimals */
    bool forgiving;  /* of a comma before a closing bracket, and of a value that is no number */
};

/*
 * Takes all of a trimmed line, or else none of it. If the document closes in it, that is where
 * `line` then ends.
 */
enum json_fit json_scan_line(struct json_scanner *scanner, struct slice *line);

/* Holds the place of a value in a `raw` array that could not be read. */
enum json_fit json_scan_unknown(struct json_scanner *scanner, bool is_last);

#endif
